import type { Sql } from "postgres";
import type { Follower } from "../follower.ts";
import { expiryAfter } from "./idempotency.ts";
import { ask } from "./store.ts";

// Raw SQL throughout: a row and its remnant must change places in one statement, so that a lookup always sees one.

const PAGE_ROWS = 1000;

interface DueRow {
  readonly key: string;
  /** Null in a row of format 1. */
  readonly dated: boolean | null;
  readonly first: string;
  /** Of the write's first event. */
  readonly stream: string | null;
  readonly opens: boolean | null;
}

type Fate = "forgotten" | "spent" | "extended" | "lasting";

/** A row may go only if something else will refuse its request from then on. */
function chooseFate({ streams, tree }: Follower, { dated, first, stream, opens }: DueRow): Fate {
  if (dated) return "forgotten";
  if (stream === null || Number(first) >= tree.head.size) return "extended";
  if (!streams.rules.pins(stream)) return "spent";
  // Nothing can be appended to a stream that has ended.
  if (!opens) return streams.pinned.has(stream) ? "extended" : "forgotten";
  // Format 1 did not tell a client's key from the name of a conversation or an import, and those must last.
  return dated === null ? "lasting" : "spent";
}

/**
 * Deals with one page of the idempotency keys whose life is over, and returns how many. Several processes can do it at
 * once. It goes by the time of the newest event and not by a clock: any write that commits later has at least that time,
 * so no instance accepts a dated key that another has forgotten.
 */
export async function expireClaims(follower: Follower, sql: Sql): Promise<number> {
  await follower.refresh();
  const { time } = follower;
  const rows = await ask(sql<DueRow[]>`
    select encode(key, 'hex') as key, dated, first, stream, seq = 0 as opens
    from (select * from idempotency_keys where expires < ${time} order by expires limit ${PAGE_ROWS}) due
    left join lateral (select stream, seq from events where index = first limit 1) event on true`);
  if (rows.length === 0) return 0;
  await ask(sql`
    with given as (
      select decode(key, 'hex') as key, fate
      from unnest(${rows.map(({ key }) => key)}::text[], ${rows.map((row) => chooseFate(follower, row))}::text[])
        as given (key, fate)
    ), kept as (
      update idempotency_keys stored set expires = case fate when 'extended' then ${expiryAfter(time)}::bigint end
      from given where stored.key = given.key and expires < ${time} and fate in ('extended', 'lasting')
    ), gone as (
      delete from idempotency_keys stored
      using given where stored.key = given.key and expires < ${time} and fate in ('forgotten', 'spent')
      returning stored.key, secret, fate
    )
    insert into spent_keys (key, secret)
    select encode(substring(key for 16), 'hex')::uuid, secret from gone where fate = 'spent' and length(key) = 32
    on conflict do nothing`);
  return rows.length;
}
