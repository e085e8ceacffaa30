import type { Line } from "./lines.ts";
import { compact, isInTime, isSameSum, type Pair, pairUp } from "./pair.ts";
import type { Days, Payment } from "./payments.ts";

/** Those that need attention come first. */
export const STATUSES = ["statement-only", "differing", "ledger-only", "matched"] as const;
export type Status = (typeof STATUSES)[number];

export interface Entry {
  readonly status: Status;
  readonly line: Line | null;
  readonly payment: Payment | null;
  /** What differs, or how the two were paired. */
  readonly note: string;
  /** For a line with no call behind it: a call for the same payment that the gate blocked. */
  readonly blocked: number | null;
}

const isWithinDays = (day: string, { from, to }: Days): boolean => day >= (from ?? day) && day <= (to ?? day);

const differ = (one: string, other: string) => one !== "" && other !== "" && compact(one) !== compact(other);

const mayHavePaid = (outcome: Payment["outcome"]): boolean => outcome !== "error" && outcome !== "aborted";

function entryOf({ line, payment, by }: Pair, comparesReferences: boolean): Entry {
  const differences = [
    !isSameSum(line, payment) && "The amount differs.",
    differ(line.account, payment.account) && "The account differs.",
    comparesReferences && by !== "reference" && differ(line.reference, payment.reference) && "The reference differs.",
    !isInTime(line, payment) && "The dates are too far apart.",
    payment.outcome === "error" && "The call was reported as failed.",
    payment.outcome === "aborted" && "The call was reported as aborted before it ran.",
    payment.verdict === "block" && "The gate only observed this call, and would have blocked it.",
  ].filter(Boolean);
  const status = differences.length > 0 ? "differing" : "matched";
  return { status, line, payment, note: [...differences, `Paired by ${by}.`].join(" "), blocked: null };
}

/** Every line, and every call of the period that should have led to one. */
export function compare(lines: readonly Line[], payments: readonly Payment[], period: Days): Entry[] {
  // A call that was allowed and did not fail has the first claim on a line.
  const isSound = ({ verdict, outcome }: Payment) => verdict === "allow" && mayHavePaid(outcome);
  const wentAhead = payments
    .filter(({ outcome }) => outcome !== "none")
    .sort((a, b) => Number(isSound(b)) - Number(isSound(a)));
  const pairs = pairUp(lines, wentAhead);
  // Unless some line is found by it, the statement's reference is another kind than the ledger's.
  const comparesReferences = pairs.some(
    ({ line, payment }) => line.reference && compact(line.reference) === compact(payment.reference),
  );
  const paired = new Set(pairs.flatMap(({ line, payment }) => [line, payment]));

  const unpaired = lines.filter((line) => !paired.has(line));
  const stopped = pairUp(
    unpaired,
    payments.filter(({ outcome }) => outcome === "none"),
  );
  const blockedFor = new Map(
    stopped.filter(({ by }) => by.startsWith("account")).map(({ line, payment }) => [line, payment.index]),
  );
  const statementOnly = unpaired.map((line): Entry => {
    const blocked = blockedFor.get(line) ?? null;
    const note = `No allowed call is behind it.${blocked === null ? "" : " The gate blocked a call like it."}`;
    return { status: "statement-only", line, payment: null, note, blocked };
  });
  const ledgerOnly = wentAhead
    .filter((payment) => !paired.has(payment) && mayHavePaid(payment.outcome) && isWithinDays(payment.day, period))
    .map((payment): Entry => {
      const note = `It is not on the statement${payment.outcome === "missing" ? ", and no outcome was reported" : ""}.`;
      return { status: "ledger-only", line: null, payment, note, blocked: null };
    });
  const placeOf = ({ line, payment }: Entry) => line?.row ?? payment?.index ?? 0;
  return [...statementOnly, ...pairs.map((pair) => entryOf(pair, comparesReferences)), ...ledgerOnly].sort(
    (a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || placeOf(a) - placeOf(b),
  );
}

/** Tools that take an amount and are behind no line, while another tool is: a credit decision, or another account's payments. */
export function unrelatedTools(entries: readonly Entry[]): string[] {
  const toolsOf = (some: readonly Entry[]) => new Set(some.flatMap(({ payment }) => payment?.tool ?? []));
  const paying = toolsOf(entries.filter(({ line }) => line));
  return paying.size === 0 ? [] : [...toolsOf(entries)].filter((tool) => !paying.has(tool));
}
