import type { Services } from "../../core/index.ts";
import { amountCache } from "./amounts.ts";
import { clearedAmong } from "./cleared.ts";
import type { Totals } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";
import { select } from "./selection.ts";
import type { Question } from "./view.ts";

export async function readTotals(services: Services, reader: Reader, question: Question): Promise<Totals> {
  const inquiry = await inquire(services, reader);
  const { index } = inquiry;
  const calls = (await select(inquiry, "calls", question)).rows.and(index.term("has", "amount"));
  const amounts = amountCache(services);
  await amounts.load(services, calls);

  const read = calls.and(amounts.read);
  // A total of one call would show its amount, so totals stop at the reader's clearance too.
  const byLevel = [...amounts.byLevel].map(([level, ofLevel]) => [level, ofLevel.and(read)] as const);
  const shown = clearedAmong(inquiry, byLevel);
  const [allows, blocks] = [shown.and(index.term("verdict", "allow")), shown.and(index.term("verdict", "block"))];
  const currencies = [...amounts.byCurrency]
    .map(([currency, inCurrency]) => {
      const [[allowed, allowedCalls], [blocked, blockedCalls]] = [inCurrency.sumOf(allows), inCurrency.sumOf(blocks)];
      return { currency, allowed, allowedCalls, blocked, blockedCalls };
    })
    .filter(({ allowedCalls, blockedCalls }) => allowedCalls + blockedCalls > 0)
    .sort((a, b) => a.currency.localeCompare(b.currency));
  const summed = currencies.reduce((count, { allowedCalls, blockedCalls }) => count + allowedCalls + blockedCalls, 0);
  return {
    currencies,
    hidden: read.count() - shown.count(),
    erased: shown.count() - summed,
    pending: calls.count() - read.count(),
  };
}
