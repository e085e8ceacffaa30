import { setImmediate } from "node:timers/promises";
import { type Event, eventOf } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Projection } from "../../projections/projection.ts";
import type { Services } from "../../services.ts";
import { holdingsOf } from "./holdings.ts";
import { indexedKeysOf, tokeniserOf } from "./tokens.ts";

const PAGE_EVENTS = 128;
/** After working this long it lets the gate have the thread. */
const TURN_MS = 10;

interface TokenRow {
  readonly index: number;
  readonly level: string;
  readonly tokens: Set<string>;
}

async function rowsOf(services: Services, governance: Governance, events: readonly Event[]): Promise<TokenRow[]> {
  const tokenOf = tokeniserOf(services.keys);
  const rows = new Map<string, TokenRow>();
  const holdings = await holdingsOf(services, governance, events);
  let turn = performance.now();
  for (const holding of holdings) {
    const { event, level } = holding;
    const row = rows.get(`${event.index} ${level}`) ?? { index: event.index, level, tokens: new Set() };
    for (const key of indexedKeysOf(holding)) row.tokens.add(tokenOf(key));
    if (row.tokens.size > 0) rows.set(`${event.index} ${level}`, row);
    if (performance.now() - turn < TURN_MS) continue;
    await setImmediate();
    turn = performance.now();
  }
  return [...rows.values()];
}

/** The events before this batch that it says have lost content, and that the index knows. */
async function erasedBy({ database }: Services, events: readonly Event[]): Promise<number[]> {
  const ranges = events.flatMap((event) => (event.type === "content.erased" ? event.body.events : []));
  if (ranges.length === 0) return [];
  const rows = await database.sql<{ index: number }[]>`
    select distinct index::float8 from value_tokens
    join unnest(${ranges.map(([first]) => first)}::bigint[], ${ranges.map(([, last]) => last)}::bigint[]) range(first, last)
    on index between range.first and range.last
    where index < ${events[0]?.index ?? 0}`;
  return rows.map(({ index }) => index);
}

/** From a value's keyed token to the events that hold it. An event that loses content is indexed again from what is left. */
export const valueIndex: Projection = {
  tables: ["value_tokens"],
  version: 1,
  async prepare({ seen, governance }, services) {
    const events = seen.map(({ event }) => event);
    const erased = await erasedBy(services, events);
    const rows: TokenRow[] = [];
    for (let first = 0; first < erased.length; first += PAGE_EVENTS) {
      const leaves = await services.log.leaves(erased.slice(first, first + PAGE_EVENTS));
      rows.push(...(await rowsOf(services, governance, leaves.map(eventOf))));
    }
    for (let first = 0; first < events.length; first += PAGE_EVENTS) {
      rows.push(...(await rowsOf(services, governance, events.slice(first, first + PAGE_EVENTS))));
    }
    return async (sql) => {
      if (erased.length > 0) await sql`delete from value_tokens where index = any(${erased}::bigint[])`;
      if (rows.length === 0) return;
      await sql`
        insert into value_tokens (index, level, tokens)
        select index, level, string_to_array(tokens, ',')::bigint[] from unnest(
          ${rows.map(({ index }) => index)}::bigint[],
          ${rows.map(({ level }) => level)}::text[],
          ${rows.map(({ tokens }) => [...tokens].join())}::text[]
        ) given(index, level, tokens)
        on conflict (index, level) do update set tokens = excluded.tokens`;
    };
  },
};
