import { and, gt, lt } from "drizzle-orm";
import type { Services } from "../../core/index.ts";
import { type Chain, type ChainRow, isAsWritten } from "../projections/chain.ts";
import { decodeSegment } from "../projections/segment.ts";
import { TermLists } from "../projections/term-lists.ts";
import { TermPeriod } from "../projections/term-period.ts";
import { TERM_CHAIN } from "../projections/term-segments.ts";
import { DEPENDENCY_CHAIN } from "../trace/segments.ts";
import type { Check, CheckedStretch } from "./check.ts";

/** The rows that cover a stretch. Undefined if one is missing, or is not as the worker wrote it. */
async function readChain({ database, keys }: Services, chain: Chain, { first, until }: CheckedStretch) {
  const { table } = chain;
  const rows: ChainRow[] = await database.drizzle
    .select()
    .from(table)
    .where(and(gt(table.until, first), lt(table.first, until)))
    .orderBy(table.until);
  let covered = first;
  for (const row of rows) {
    if (row.first > covered || !isAsWritten(keys, chain, row)) return undefined;
    covered = row.until;
  }
  return covered >= until ? rows : undefined;
}

/** A MAC shows that the worker made a row from leaves. The events' types show that it was from these leaves. */
export const checkTerms: Check = async (stretch, services) => {
  const rows = await readChain(services, TERM_CHAIN, stretch);
  if (!rows) return { what: "a part of the term index is missing or altered", events: [stretch.first] };
  const parts = await Promise.all(
    rows.map(async ({ data, summary }) =>
      summary ? new TermPeriod(data) : new TermLists().add(await decodeSegment(data)),
    ),
  );
  const hasType = (index: number, type: string) =>
    parts.some((part) => part.listSets("type", type, stretch.until).some((events) => events.has(index)));
  const events = stretch.events.flatMap(({ index, type }) => (hasType(index, type) ? [] : index));
  return events.length > 0 ? { what: "the term index has other events than the ledger", events } : undefined;
};

export const checkDependencies: Check = async (stretch, services) =>
  (await readChain(services, DEPENDENCY_CHAIN, stretch))
    ? undefined
    : { what: "a part of the index of dependencies is missing or altered", events: [stretch.first] };
