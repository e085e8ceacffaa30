import { valueTokens } from "../../../db/schema/forensics.ts";
import { assumeEvent, findEventFault } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Services } from "../../core/index.ts";
import type { Opened, PagedProjection } from "../projections/projection.ts";
import { Turn } from "../turn.ts";
import { type TokenRow, TokenRows, withoutEvents } from "./blocks.ts";
import { isLongText } from "./held-keys.ts";
import { holdingsIn, readHoldings } from "./holdings.ts";
import { clearTokens, insertTokens } from "./token-rows.ts";
import { createRowTokeniser } from "./tokens.ts";

/** Of events that are indexed again. */
const PAGE_EVENTS = 128;

/** Adds the events that these say have lost content. */
function noteErased(page: readonly Opened[], erased: Set<number>): void {
  for (const { event } of page) {
    if (event.type !== "content.erased") continue;
    for (const [first, last] of event.body.events) {
      for (let index = first; index <= last && index < event.index; index++) erased.add(index);
    }
  }
}

export async function indexEvents(services: Services, governance: Governance, page: readonly Opened[]) {
  const [rows, turn] = [new TokenRows(createRowTokeniser(services.keys)), new Turn()];
  for (const { event, openings } of page) {
    // Its lists are not among the commitments that the review opens.
    const isTree = event.type === "tree.changed";
    for (const holding of isTree ? await readHoldings(services, governance, [event]) : holdingsIn(event, openings)) {
      if (isLongText(holding.content)) await rows.readAhead(holding, holding.content, turn);
      rows.add(holding);
      if (turn.isOver) await turn.pass();
    }
  }
  return rows.finish();
}

/** From what the vault has of these events now. */
async function indexAgain(services: Services, governance: Governance, indexes: readonly number[]) {
  const rows: TokenRow[] = [];
  for (let first = 0; first < indexes.length; first += PAGE_EVENTS) {
    const leaves = await services.log.leaves(indexes.slice(first, first + PAGE_EVENTS));
    const events = leaves.map(assumeEvent).filter((event) => !findEventFault(event));
    const [left, turn] = [new TokenRows(createRowTokeniser(services.keys)), new Turn()];
    for (const holding of await readHoldings(services, governance, events)) {
      if (isLongText(holding.content)) await left.readAhead(holding, holding.content, turn);
      left.add(holding);
      if (turn.isOver) await turn.pass();
    }
    rows.push(...left.finish());
  }
  return rows;
}

/** From a value's keyed token to the events that hold it. An event that loses content is indexed again from what is left. */
export const valueIndex: PagedProjection = {
  tables: [valueTokens],
  version: 6,
  begin(services) {
    const rows: TokenRow[] = [];
    const erased = new Set<number>();
    return {
      async take(page, governance) {
        noteErased(page, erased);
        rows.push(...(await indexEvents(services, governance, page)));
      },
      async finish(governance) {
        const again = [...erased];
        const left = await indexAgain(services, governance, again);
        // A page may have been read before an erasure that a later page tells of.
        const kept = withoutEvents(rows, again);
        return async (transaction) => {
          await clearTokens(transaction, again);
          await insertTokens(transaction, [...kept, ...left]);
        };
      },
    };
  },
};
