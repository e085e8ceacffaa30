import Big from "big.js";
import type { Line } from "./lines.ts";
import type { Payment } from "./payments.ts";

/** A bank books a payment up to this many days after the call, or by its own clock on the day before. */
export const BOOKING_DAYS = { before: 1, after: 10 };
const DAY_MS = 86_400_000;

export interface Pair {
  readonly line: Line;
  readonly payment: Payment;
  /** What the two were paired by. */
  readonly by: string;
}

/** Banks change letter case, and write "m2" for "m²". */
const folded = (text: string) => text.normalize("NFKC").toUpperCase();

/** Without spaces too, which banks add and drop. */
export const compact = (text: string): string => folded(text).replace(/\s/g, "");

export const isSameSum = (line: Line, payment: Payment): boolean =>
  Big(line.amount).eq(payment.amount) && (line.currency ?? payment.currency) === payment.currency;

export function isInTime({ day }: Line, payment: Payment): boolean {
  const lag = day === null ? 0 : (Date.parse(day) - Date.parse(payment.day)) / DAY_MS;
  return lag >= -BOOKING_DAYS.before && lag <= BOOKING_DAYS.after;
}

const words = (text: string) =>
  ` ${folded(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;

const hasPurpose = (line: Line, { texts }: Payment) =>
  texts.some((text) => words(text).length > 5 && words(`${line.purpose} ${line.reference}`).includes(words(text)));

/** A way to pair: by a key that both sides must share, and a further test. */
interface Rule {
  readonly by: string;
  keysOfLine(line: Line): readonly string[];
  keyOf(payment: Payment): string;
  fits(line: Line, payment: Payment): boolean;
}

const sum = ({ amount }: { amount: string }) => Big(amount).toFixed();
const accountAndSum = (one: Line | Payment) => one.account && `${compact(one.account)} ${sum(one)}`;
const account = (one: Line | Payment) => compact(one.account);
const onBoth = (keyOf: (one: Line | Payment) => string) => ({ keyOf, keysOfLine: (line: Line) => [keyOf(line)] });
const inTimeWithPurpose = (line: Line, payment: Payment) => isInTime(line, payment) && hasPurpose(line, payment);

/** Strongest first. */
const RULES: readonly Rule[] = [
  {
    by: "reference",
    keysOfLine: ({ reference, purpose }) =>
      [
        reference,
        ...folded(purpose)
          .split(/[\s,;:+]+/)
          .filter((word) => word.length > 5),
      ].map(compact),
    keyOf: ({ reference }) => compact(reference),
    fits: () => true,
  },
  { by: "account, amount and purpose", ...onBoth(accountAndSum), fits: inTimeWithPurpose },
  { by: "account and amount", ...onBoth(accountAndSum), fits: isInTime },
  { by: "account and purpose", ...onBoth(account), fits: inTimeWithPurpose },
  { by: "amount and purpose", ...onBoth(sum), fits: inTimeWithPurpose },
  {
    by: "amount alone",
    ...onBoth(sum),
    fits: (line, payment) => !(line.account && payment.account) && isInTime(line, payment),
  },
];

/** One call answers for one line at most, so a payment that was booked twice leaves a line over. */
export function pairUp(lines: readonly Line[], payments: readonly Payment[]): Pair[] {
  const pairs = new Map<Line, Pair>();
  const taken = new Set<Payment>();
  const inOrder = lines.toSorted((a, b) => (a.day ?? "").localeCompare(b.day ?? ""));
  for (const { by, keysOfLine, keyOf, fits } of RULES) {
    const open = new Map<string, Set<Payment>>();
    for (const payment of payments) {
      const key = taken.has(payment) ? "" : keyOf(payment);
      if (key) open.set(key, (open.get(key) ?? new Set<Payment>()).add(payment));
    }
    for (const line of inOrder.filter((one) => !pairs.has(one))) {
      const found = firstFitting(
        keysOfLine(line).map((key) => open.get(key)),
        (payment) => fits(line, payment),
      );
      if (!found) continue;
      taken.add(found);
      pairs.set(line, { line, payment: found, by });
    }
  }
  return [...pairs.values()];
}

/** Takes it out of its set. */
function firstFitting(sets: readonly (Set<Payment> | undefined)[], fits: (payment: Payment) => boolean) {
  for (const set of sets) {
    for (const payment of set ?? []) {
      if (!fits(payment)) continue;
      set?.delete(payment);
      return payment;
    }
  }
  return undefined;
}
