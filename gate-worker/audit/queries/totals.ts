import { CONFIDENTIALITIES, isWithin } from "../../../flow/label.ts";
import type { Services } from "../../core/index.ts";
import { Bitmap, type PaymentSum, readStoredSums } from "../../worker/index.ts";
import { amounts } from "./content/columns.ts";
import type { Totals } from "./figures.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import { formatPin } from "./pin.ts";
import { type Reader, reaches } from "./reader.ts";
import { drawSample, type Sampling } from "./sample.ts";
import { type Scope, scopeOver } from "./scope.ts";
import { findSolePeriod, select } from "./selection.ts";
import { formatUnits, parseUnits } from "./units.ts";
import type { Question, Unjudged } from "./view.ts";

const NOTHING = { units: 0n, calls: 0 };

/** The calls to add up: some one by one, and whole periods by their sums. */
interface Summands {
  readonly scope: Scope;
  readonly calls: Bitmap;
  readonly sums: readonly PaymentSum[];
  readonly unjudged: Unjudged;
}

async function findSummands(inquiry: Inquiry, question: Question, sample: Sampling | undefined): Promise<Summands> {
  const period = sample ? undefined : findSolePeriod(inquiry, question);
  if (!period) {
    const selection = await select(inquiry, "calls", question);
    const { scope, rows, unjudged } = selection;
    return { scope, calls: sample ? (await drawSample(selection, sample)).drawn : rows, sums: [], unjudged };
  }
  const [{ services, history }, { from, until }] = [inquiry, period];
  const summed = await readStoredSums(services, history.periodsWithin(from, until));
  const scope = await scopeOver(
    inquiry,
    history.periodsDuring(from, until).filter((one) => !summed.has(one)),
  );
  const calls = scope.visible.and(Bitmap.range(scope.index.indexAt(from), scope.index.indexAt(until)));
  return { scope, calls, sums: [...summed.values()].flat(), unjudged: { hidden: 0, erased: 0 } };
}

/** Of a view of calls, or of its sample. A total of one call would show its amount, so totals stop at the reader's clearance too. */
export async function readTotals(
  services: Services,
  reader: Reader,
  question: Question,
  sample?: Sampling,
): Promise<Totals> {
  const inquiry = await inquire(services, reader, question.at);
  const { scope, calls, sums, unjudged } = await findSummands(inquiry, question, sample);
  const { shown, hidden, pending, forEach } = await amounts(services).readSoon(scope, calls);
  const reached = sums.filter(({ system }) => reaches(reader, [system]));
  const cleared = reached.filter(({ system, level }) =>
    isWithin(CONFIDENTIALITIES[level] ?? "secret", reader.clearance(system)),
  );
  const countCalls = (groups: readonly { calls: number }[]) => groups.reduce((count, group) => count + group.calls, 0);

  function addUp(verdict: string) {
    const byCurrency = new Map<string, typeof NOTHING>();
    function add(currency: string, units: bigint, count: number): void {
      const total = byCurrency.get(currency) ?? { ...NOTHING };
      if (total.calls === 0) byCurrency.set(currency, total);
      total.units += units;
      total.calls += count;
    }
    forEach(({ value }) => add(value.currency, value.units, 1), scope.index.term("verdict", verdict));
    for (const one of cleared)
      if (one.verdict === verdict && one.currency) add(one.currency, parseUnits(one.sum), one.calls);
    return byCurrency;
  }
  const [allows, blocks] = [addUp("allow"), addUp("block")];
  const currencies = [...new Set([...allows.keys(), ...blocks.keys()])].sort().map((currency) => {
    const [allow, block] = [allows.get(currency) ?? NOTHING, blocks.get(currency) ?? NOTHING];
    const [allowed, blocked] = [formatUnits(allow.units), formatUnits(block.units)];
    return { currency, allowed, allowedCalls: allow.calls, blocked, blockedCalls: block.calls };
  });
  return {
    currencies,
    hidden: hidden.count() + countCalls(reached) - countCalls(cleared),
    erased: shown.count() + countCalls(cleared) - countCalls([...allows.values(), ...blocks.values()]),
    pending,
    at: formatPin(inquiry),
    unjudged,
  };
}
