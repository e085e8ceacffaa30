import { hash } from "node:crypto";
import { Refusal } from "../../../flow/refusal.ts";
import { listed } from "../../../flow/wording.ts";
import { Bitmap } from "../../worker/index.ts";
import type { Entry } from "./content/block.ts";
import { amounts, type Money } from "./content/columns.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import { eventsAt, ofType } from "./rows/frame.ts";
import type { Scope } from "./scope.ts";
import type { Selection } from "./selection.ts";
import { formatUnits } from "./units.ts";
import type { MonetaryDraw } from "./view.ts";

const LARGEST_SAMPLE = 500;
const LONGEST_SEED = 200;
/** In units. The interval is shown rounded up to it. */
const CENT = 1_000_000n;

export interface Sampling {
  readonly seed: string;
  readonly size: number;
  /** With `amount`, each unit of money has the same chance, and not each row. */
  readonly by?: "row" | "amount" | undefined;
}

export interface Sample {
  readonly drawn: Bitmap;
  readonly monetary?: MonetaryDraw;
}

const roll = (seed: string, draw: number, sides: bigint): bigint =>
  BigInt(`0x${hash("sha256", `${seed},${draw}`)}`) % sides;

/**
 * A simple random sample without replacement, which anyone can draw again: the nth draw is the row whose place among
 * all, oldest first, is SHA-256 of "SEED,n" modulo their number. A row drawn twice is passed over.
 */
function drawRows(rows: Bitmap, { seed, size }: Sampling): Bitmap {
  const total = rows.count();
  if (total <= size) return rows;
  const places = new Set<number>();
  for (let draw = 1; places.size < size; draw++) places.add(Number(roll(seed, draw, BigInt(total))));
  return Bitmap.of(rows.pick([...places].sort((a, b) => a - b)));
}

/** Without an amount that it was drawn from, the same seed would give other calls, and the number of rows would not tell. */
async function requireSameAmounts({ services, reader, coverage }: Inquiry, erased: Bitmap): Promise<void> {
  if (erased.isEmpty || coverage.size === coverage.head) return;
  const present = await inquire(services, reader, "");
  const since = await eventsAt(
    present,
    present.history.standing.term("type", "content.erased").ascending(coverage.size),
  );
  const ranges = ofType(since, "content.erased").flatMap(({ body }) => body.events);
  if (ranges.some(([first, last]) => erased.count(first, last + 1) > 0)) {
    throw new Refusal(
      "conflict",
      "An amount of this view was erased after the view was drawn, so its sample cannot be drawn again. Open the list anew.",
    );
  }
}

/** Systematic selection: the amounts are laid end to end, oldest first, and evenly spaced points fall on them. */
async function drawUnits(scope: Scope, rows: Bitmap, { seed, size }: Sampling): Promise<Sample> {
  const { hidden, erased, forEach } = await amounts(scope.services).read(scope, rows);
  await requireSameAmounts(scope, erased);
  const [calls, currencies] = [[] as Entry<Money>[], new Set<string>()];
  let [sum, isInOrder] = [0n, true];
  forEach((entry) => {
    const { units, currency } = entry.value;
    if (units <= 0n) return;
    const last = calls[calls.length - 1];
    if (last && last.call > entry.call) isInOrder = false;
    if (last?.value.currency !== currency) currencies.add(currency);
    calls.push(entry);
    sum += units;
  });
  if (!isInOrder) calls.sort((a, b) => a.call - b.call);
  const [currency, another] = currencies;
  if (!currency) throw new Refusal("invalid", "No call of this view has an amount that you may read.");
  if (another) {
    const all = listed([...currencies].sort());
    throw new Refusal("invalid", `This view has amounts in ${all}. Choose one, as with currency:${currency}.`);
  }
  const [start, points] = [roll(seed, 1, sum), BigInt(size)];
  const drawn = new Bitmap();
  // `next` is multiplied by the number of points, so that nothing is rounded. `ahead` is how many units lie before it.
  let [next, ahead, passed] = [start, start / points, 0n];
  for (const { call, value } of calls) {
    passed += value.units;
    if (ahead >= passed) continue;
    drawn.add(call);
    while (next < passed * points) next += sum;
    ahead = next / points;
  }
  const interval = formatUnits(((sum + points * CENT - 1n) / (points * CENT)) * CENT);
  const left = { hidden: hidden.count(), erased: erased.count() };
  return { drawn, monetary: { currency, sum: formatUnits(sum), calls: calls.length, interval, ...left } };
}

export async function drawSample({ scope, view, rows, once }: Selection, sampling: Sampling): Promise<Sample> {
  const { seed, size, by } = sampling;
  if (!Number.isInteger(size) || size < 1 || size > LARGEST_SAMPLE)
    throw new Refusal("invalid", `A sample has 1 to ${LARGEST_SAMPLE} rows.`);
  if (seed === "" || seed.length > LONGEST_SEED)
    throw new Refusal("invalid", `A seed has 1 to ${LONGEST_SEED} characters.`);
  if (by !== "amount") return { drawn: drawRows(rows, sampling) };
  if (view !== "calls") throw new Refusal("invalid", "Only calls can be sampled by monetary unit.");
  return once(`units ${size} ${seed}`, () => drawUnits(scope, rows, sampling));
}
