import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { isRefusal, type RefusalCode } from "../../../flow/refusal.ts";
import { isLedgerError, type LedgerErrorCode } from "../../../ledger/format/error.ts";

/** RFC 9457. */
export const problemSchema = z
  .object({
    type: z.literal("about:blank"),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.string().describe("What to branch on"),
  })
  .meta({ id: "Problem", description: "Whatever answers with a problem has allowed nothing." });

const STATUSES: Record<RefusalCode, number> & Partial<Record<LedgerErrorCode, number>> = {
  invalid: 400,
  malformed: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "stream-ended": 409,
  "idempotency-expired": 410,
  limit: 413,
  "leaf-too-large": 413,
  "idempotency-conflict": 422,
};

const UNAVAILABLE = 503;
const INTERNAL = 500;

/** Whether an error is the server's own failure, and so belongs in its log. */
export const isOurs = (error: unknown): boolean =>
  describeProblem(error).status >= INTERNAL && !isLedgerError(error, "queue-full");

/** Whether a request was refused before it was looked at, as a flood's are. */
export const isTurnedAway = (error: unknown): boolean =>
  ["unauthenticated", "queue-full"].includes(describeProblem(error).code);

export function describeProblem(error: unknown): { status: number; code: string; detail: string } {
  if (!isRefusal(error) && !isLedgerError(error)) {
    return { status: INTERNAL, code: "internal", detail: "The server failed. Nothing was allowed." };
  }
  return { status: STATUSES[error.code] ?? UNAVAILABLE, code: error.code, detail: error.message };
}

export function problemResponse(error: unknown): Response {
  const { status, code, detail } = describeProblem(error);
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === UNAVAILABLE) headers.set("retry-after", "1");
  if (code === "unauthenticated") headers.set("www-authenticate", "Bearer");
  const problem: z.infer<typeof problemSchema> = {
    type: "about:blank",
    title: STATUS_CODES[status] ?? "",
    status,
    detail,
    code,
  };
  return new Response(JSON.stringify(problem), { status, headers });
}
