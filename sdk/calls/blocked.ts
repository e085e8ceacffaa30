import type { Decision } from "../client/run.ts";

const NOTICES = {
  undecided: "Blocked: the gate gave no decision, so the tool was not run.",
  repeated: "Not run again: this call was allowed before and has no recorded outcome, so it may have run.",
  unrecorded: "The tool ran, but its result could not be recorded and is withheld. Do not call it again.",
  dropped: "The content is withheld, because the pre-filter did not pass it.",
} as const;

function noticeOf({ reason, block, request }: Decision): string {
  if (request) return `Pending: request ${request.id} needs signatures. Make the same call once it has them. ${reason}`;
  return block ? `${reason} ${block.remedy}` : reason;
}

/** Why a call gave no result. The message holds no content of the run, so it can go to the model as it is. */
export class Blocked extends Error {
  /** With `repeated`, `unrecorded` and `dropped`, the tool has run or may have. With the others it has not. */
  readonly code: "blocked" | "pending" | keyof typeof NOTICES;
  readonly decision: Decision | undefined;

  constructor(why: Decision | keyof typeof NOTICES, options: ErrorOptions & { readonly decision?: Decision } = {}) {
    super(typeof why === "string" ? NOTICES[why] : noticeOf(why), options);
    this.name = "Blocked";
    this.code = typeof why === "string" ? why : why.request ? "pending" : "blocked";
    this.decision = typeof why === "string" ? options.decision : why;
  }
}
