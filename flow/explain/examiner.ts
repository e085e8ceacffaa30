import { counted } from "../wording.ts";

/** The examiner's name is only the event's own word, so this must not say that an update is the cause. */
export const explainOtherExaminer = (differences: number): string =>
  `In ${counted(differences, "event")} the content no longer gives the recorded facts, which name another version of the ` +
  "software. An update can cause this. If nothing was updated, treat it as tampering.";
