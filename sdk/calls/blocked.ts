import { GateError } from "../client/error.ts";
import type { Decision } from "../client/run.ts";

const NOTICES = {
  undecided: "Blocked: the gate gave no decision, so the tool was not run.",
  aborted: "Not run: the call was aborted before the tool started.",
  repeated: "Not run again: this call was allowed before and has no recorded outcome, so it may have run.",
  unrecorded: "The tool ran, but its result could not be recorded and is withheld. Do not call it again.",
  dropped: "The content is withheld, because the pre-filter did not pass it.",
} as const;

/** The gate words these refusals without quoting the request. The others may quote it, or name a host. */
const SAFE_TO_REPEAT = new Set(["limit", "conflict", "forbidden", "not-found"]);

const CAUSES: Readonly<Record<string, string>> = {
  unreachable: "The gate cannot be reached. The call may work later.",
  timeout: "The gate did not answer in time. The call may work later.",
  "bad-reply": "What answered is not the gate, or its answer is malformed.",
  unauthenticated: "The gate does not accept the agent's key. Calling again will not help.",
  invalid: "The gate refused the request as malformed.",
  "idempotency-expired": "This call was made long ago, and is not made again.",
  "idempotency-conflict": "The conversation belongs to another person. Calling again will not help.",
};

/** Why there was no decision, in words that hold no content. */
function explainCause(cause: unknown): string {
  if (!(cause instanceof GateError)) return "The agent's own code failed before the gate could decide.";
  if (SAFE_TO_REPEAT.has(cause.code)) return `The gate refused the request: ${cause.message}`;
  return CAUSES[cause.code] ?? "The gate is overloaded or cannot write its record. The call may work later.";
}

function writeNotice(why: Decision | keyof typeof NOTICES, cause: unknown): string {
  if (typeof why === "string") return why === "undecided" ? `${NOTICES[why]} ${explainCause(cause)}` : NOTICES[why];
  const { reason, block, request } = why;
  if (request) return `Pending: request ${request.id} needs signatures. Make the same call once it has them. ${reason}`;
  return block ? `${reason} ${block.remedy}` : reason;
}

/** Why a call gave no result. The message holds no content of the run, so it can go to the model as it is. */
export class Blocked extends Error {
  /** With `repeated`, `unrecorded` and `dropped`, the tool has run or may have. With the others it has not. */
  readonly code: "blocked" | "pending" | keyof typeof NOTICES;
  readonly decision: Decision | undefined;

  constructor(why: Decision | keyof typeof NOTICES, options: ErrorOptions & { readonly decision?: Decision } = {}) {
    super(writeNotice(why, options.cause), options);
    this.name = "Blocked";
    this.code = typeof why === "string" ? why : why.request ? "pending" : "blocked";
    this.decision = typeof why === "string" ? options.decision : why;
  }
}
