import { LedgerError } from "../format/error.ts";
import type { Leaf } from "../format/leaf.ts";
import type { Expiry, Idempotency } from "../log.ts";
import type { Secrets } from "./secrets.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";
import { sameMac, type TableKeys } from "./table-keys.ts";

/** Never make it longer: a dated key that has been forgotten would be accepted again. */
export const KEY_LIFE_DAYS = 30;
const HOUR_MS = 3_600_000;
const KEY_LIFE_MS = KEY_LIFE_DAYS * 24 * HOUR_MS;

/** To the hour, so that the index holds each value once for many rows. */
export const expiryAfter = (time: number): number => Math.ceil((time + KEY_LIFE_MS) / HOUR_MS) * HOUR_MS;

/** The keyed hashes of an idempotency key and of its request, in hex. They are the same under every secret. */
export interface Claim {
  readonly key: string;
  readonly request: string;
  readonly expiry?: Expiry | undefined;
}

/** A claim, and the events of the write that made it. */
export interface NewClaim extends Claim {
  readonly first: number;
  readonly count: number;
  readonly lastHash: string;
}

/** A row as it is stored, in hex, with both hashes hidden under its secret. */
export interface ClaimRow extends Omit<NewClaim, "lastHash" | "expiry"> {
  readonly mac: string;
}

export interface StoredClaim extends ClaimRow {
  /** Those that it was found with. */
  readonly keys: TableKeys;
}

export function makeClaim(secrets: Secrets, { key, request, expiry }: Idempotency<unknown>): Claim {
  return {
    key: secrets.lastingHash("idempotency key", key),
    request: secrets.lastingHash("idempotency request", request),
    expiry,
  };
}

export function toClaimRow(keys: TableKeys, { key, request, first, count, lastHash }: NewClaim): ClaimRow {
  const row = { key: keys.hide(key), request: keys.hide(request), first, count, mac: "" };
  row.mac = macClaim(keys, row, lastHash);
  return row;
}

export function isClaimAuthentic(keys: TableKeys, row: ClaimRow, lastHash: string): boolean {
  return sameMac(Buffer.from(row.mac), Buffer.from(macClaim(keys, row, lastHash)));
}

/** For digits and hex, which need none of the escaping that the driver would try on each. */
const toArray = (items: readonly (string | number)[]): string => `{${items.join(",")}}`;

/** `time` is that of the batch. Raw, as are all statements of a commit. */
export function insertClaims(
  { secrets: { current } }: Store,
  sql: Connection,
  claims: readonly NewClaim[],
  time: number,
): Statement {
  const expires = claims.map(({ expiry }) => (expiry ? expiryAfter(Math.max(time, expiry.date ?? 0)) : "null"));
  const dated = claims.map(({ expiry }) => (expiry?.date === undefined ? "f" : "t"));
  const rows = claims.map((claim) => toClaimRow(current, claim));
  const column = (field: (row: ClaimRow) => string | number) => toArray(rows.map(field));
  return sql`
    insert into idempotency_keys (key, first, count, request, mac, secret, expires, dated)
    select decode(key, 'hex'), first, count, decode(request, 'hex'), decode(mac, 'hex'), ${current.secret.number}::int,
      expires, dated
    from unnest(
      ${column((row) => row.key)}::text[],
      ${column((row) => row.first)}::bigint[],
      ${column((row) => row.count)}::int[],
      ${column((row) => row.request)}::text[],
      ${column((row) => row.mac)}::text[],
      ${toArray(expires)}::text::bigint[],
      ${toArray(dated)}::text::boolean[]
    ) as claim (key, first, count, request, mac, expires, dated)`;
}

/**
 * For the rest of one round trip. Postgres would plan the lookup of a few keys anew each time, which costs more than
 * the lookup. A plan that is kept must take the index even if it was made while the table was small.
 */
const planOnce = (sql: Connection) => sql`
  select set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true)`;

/** By key, and unchecked. During a rotation each is sought under both secrets, in one statement that sees it once. */
export async function selectClaims(
  { sql, secrets }: Store,
  claims: readonly Claim[],
): Promise<Map<string, StoredClaim | "spent">> {
  const found = new Map<string, StoredClaim | "spent">();
  if (claims.length === 0) return found;
  const sought = new Map<string, { readonly key: string; readonly keys: TableKeys }>();
  const undated: string[] = [];
  for (let number = secrets.inUse.oldest; number <= secrets.inUse.inForce; number += 1) {
    const keys = secrets.require(number);
    for (const { key, expiry } of claims) {
      const hidden = keys.hide(key);
      sought.set(hidden, { key, keys });
      if (expiry && expiry.date === undefined) undated.push(hidden);
    }
  }
  // Raw: it is on the commit path, and the lateral join holds the planner to the index.
  const lookup = sql<{ key: string; first: string; count: number; request: string; mac: string | null }[]>`
    select wanted as key, first, count, encode(request, 'hex') as request, encode(mac, 'hex') as mac
    from unnest(${toArray([...sought.keys()])}::text::text[]) wanted, lateral (
      select * from idempotency_keys where key = decode(wanted, 'hex') limit 1
    ) claim
    union all
    select wanted, null, null, null, null from unnest(${toArray(undated)}::text::text[]) wanted, lateral (
      select from spent_keys where key = left(wanted, 32)::uuid limit 1
    ) spent`;
  const [, rows] = await ask(sql.batch([planOnce(sql), lookup]));
  for (const { mac, ...row } of rows) {
    const as = sought.get(row.key);
    if (as) found.set(as.key, mac === null ? "spent" : { ...row, mac, first: Number(row.first), keys: as.keys });
  }
  return found;
}

export const keyExpired = (): LedgerError =>
  new LedgerError(
    "idempotency-expired",
    `This idempotency key was used more than ${KEY_LIFE_DAYS} days ago. Its request was carried out then, and the reply is no longer kept.`,
  );

/** For a key that has no row. If it is dated too long ago, it may have had one. If far ahead, its row would stay too long. */
export function refuseDate({ expiry }: Claim, time: number): LedgerError | undefined {
  if (expiry?.date === undefined || Math.abs(time - expiry.date) <= KEY_LIFE_MS) return undefined;
  return new LedgerError(
    "idempotency-expired",
    `This idempotency key is dated more than ${KEY_LIFE_DAYS} days from the log's time, ${new Date(time).toISOString()}. ` +
      "If its request was carried out before, the reply is no longer kept. If the request is new, check the sender's clock.",
  );
}

/** `last` is the checked leaf that the row names as its last, if the log has one there. */
export function checkClaim(claim: Claim, stored: StoredClaim, last: Leaf | undefined): void {
  if (last === undefined || !isClaimAuthentic(stored.keys, stored, last.hash)) {
    throw tampered(undefined, "The record of this idempotency key is not one that the log wrote.");
  }
  if (stored.request !== stored.keys.hide(claim.request)) {
    throw new LedgerError("idempotency-conflict", "This idempotency key was already used for a different request.");
  }
}

/** Covers the last leaf's hash, so that the row of a batch that was rolled back is of no use later. */
function macClaim(keys: TableKeys, { key, request, first, count }: Omit<ClaimRow, "mac">, lastHash: string): string {
  return keys.mac("idempotency row", `${key} ${request} ${first} ${count} ${lastHash}`);
}
