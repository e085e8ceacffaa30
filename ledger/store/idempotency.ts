import { LedgerError } from "../format/error.ts";
import type { Leaf } from "../format/leaf.ts";
import type { Idempotency } from "../log.ts";
import { type Secrets, sameMac } from "./secrets.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";

/** The keyed hashes of an idempotency key and of its request, in hex. */
export interface Claim {
  readonly key: string;
  readonly request: string;
}

/** A claim, and the events of the write that made it. */
export interface NewClaim extends Claim {
  readonly first: number;
  readonly count: number;
  readonly lastHash: string;
}

export interface StoredClaim extends Omit<NewClaim, "lastHash"> {
  readonly mac: Uint8Array;
}

export function makeClaim(secrets: Secrets, { key, request }: Idempotency<unknown>): Claim {
  return {
    key: secrets.mac("idempotency key", key).toString("hex"),
    request: secrets.mac("idempotency request", request).toString("hex"),
  };
}

export function insertClaims({ secrets }: Store, sql: Connection, claims: readonly NewClaim[]): Statement {
  const column = (field: (claim: NewClaim) => string | number) => `{${claims.map(field).join(",")}}`;
  return sql`
    insert into idempotency_keys (key, first, count, request, mac)
    select decode(key, 'hex'), first, count, decode(request, 'hex'), decode(mac, 'hex') from unnest(
      ${column((claim) => claim.key)}::text[],
      ${column((claim) => claim.first)}::bigint[],
      ${column((claim) => claim.count)}::int[],
      ${column((claim) => claim.request)}::text[],
      ${column((claim) => macOf(secrets, claim).toString("hex"))}::text[]
    ) as claim (key, first, count, request, mac)`;
}

/** By key, and unchecked. */
export async function selectClaims({ sql }: Store, claims: readonly Claim[]): Promise<Map<string, StoredClaim>> {
  if (claims.length === 0) return new Map();
  const rows = await ask(sql<{ key: string; first: string; count: number; request: string; mac: Buffer }[]>`
    select wanted as key, first, count, encode(request, 'hex') as request, mac
    from unnest(${claims.map((claim) => claim.key)}::text[]) wanted, lateral (
      select * from idempotency_keys where key = decode(wanted, 'hex') limit 1
    ) claim`);
  return new Map(rows.map((row) => [row.key, { ...row, first: Number(row.first) }]));
}

/** `last` is the checked leaf that the row names as its last, if the log has one there. */
export function checkClaim(secrets: Secrets, claim: Claim, stored: StoredClaim, last: Leaf | undefined): void {
  if (last === undefined || !sameMac(stored.mac, macOf(secrets, { ...stored, lastHash: last.hash }))) {
    throw tampered(undefined, "The record of this idempotency key is not one that the log wrote.");
  }
  if (stored.request !== claim.request) {
    throw new LedgerError("idempotency-conflict", "This idempotency key was already used for a different request.");
  }
}

/** Covers the last leaf's hash, so that the row of a batch that was rolled back is of no use later. */
function macOf(secrets: Secrets, { key, request, first, count, lastHash }: NewClaim): Buffer {
  return secrets.mac("idempotency row", `${key} ${request} ${first} ${count} ${lastHash}`);
}
