import type { Services } from "../../core/index.ts";
import { amounts } from "./content/columns.ts";
import type { Totals } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import { formatPin } from "./pin.ts";
import type { Reader } from "./reader.ts";
import { drawSample, type Sampling } from "./sample.ts";
import { select } from "./selection.ts";
import { formatUnits } from "./units.ts";
import type { Question } from "./view.ts";

const NOTHING = { units: 0n, calls: 0 };

/** Of a view of calls, or of its sample. */
export async function readTotals(
  services: Services,
  reader: Reader,
  question: Question,
  sample?: Sampling,
): Promise<Totals> {
  const inquiry = await inquire(services, reader, question.at);
  const selection = await select(inquiry, "calls", question);
  const { scope, rows, unjudged } = selection;
  const calls = sample ? (await drawSample(selection, sample)).drawn : rows;
  // A total of one call would show its amount, so totals stop at the reader's clearance too.
  const { shown, hidden, pending, forEach } = await amounts(services).readSoon(scope, calls);
  function addUp(verdict: string) {
    const sums = new Map<string, typeof NOTHING>();
    forEach(
      ({ value: { currency, units } }) => {
        const sum = sums.get(currency) ?? { ...NOTHING };
        if (sum.calls === 0) sums.set(currency, sum);
        sum.units += units;
        sum.calls++;
      },
      scope.index.term("verdict", verdict),
    );
    return sums;
  }
  const [allows, blocks] = [addUp("allow"), addUp("block")];
  const currencies = [...new Set([...allows.keys(), ...blocks.keys()])].sort().map((currency) => {
    const [allow, block] = [allows.get(currency) ?? NOTHING, blocks.get(currency) ?? NOTHING];
    const [allowed, blocked] = [formatUnits(allow.units), formatUnits(block.units)];
    return { currency, allowed, allowedCalls: allow.calls, blocked, blockedCalls: block.calls };
  });
  const summed = currencies.reduce((count, { allowedCalls, blockedCalls }) => count + allowedCalls + blockedCalls, 0);
  return {
    currencies,
    hidden: hidden.count(),
    erased: shown.count() - summed,
    pending,
    at: formatPin(inquiry),
    unjudged,
  };
}
