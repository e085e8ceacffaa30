import type { Gap } from "../events/value.ts";
import { counted } from "../wording.ts";

const CAUSES = { down: "it could not reach the gate", refused: "the gate refused its request" };

const formatTime = (time: string): string => time.slice(0, 19).replace("T", " ");

export const explainGap = ({ calls, from, to, cause }: Gap): string =>
  `The agent reported afterwards that ${counted(calls, "call")} ran with no decision, because ${CAUSES[cause]} (${formatTime(from)} to ${formatTime(to)} UTC, by its own clock).`;
