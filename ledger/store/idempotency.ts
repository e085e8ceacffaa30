import { LedgerError } from "../format/error.ts";
import type { Leaf } from "../format/leaf.ts";
import type { Idempotency } from "../log.ts";
import type { Secrets } from "./secrets.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";
import { sameMac, type TableKeys } from "./table-keys.ts";

/** The keyed hashes of an idempotency key and of its request, in hex. They are the same under every secret. */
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

/** A row as it is stored, with both hashes hidden under its secret. */
export interface ClaimRow extends Omit<NewClaim, "lastHash"> {
  readonly mac: Buffer;
}

export interface StoredClaim extends ClaimRow {
  /** Those that it was found with. */
  readonly keys: TableKeys;
}

export function makeClaim(secrets: Secrets, { key, request }: Idempotency<unknown>): Claim {
  return {
    key: secrets.lastingHash("idempotency key", key).toString("hex"),
    request: secrets.lastingHash("idempotency request", request).toString("hex"),
  };
}

export function toClaimRow(keys: TableKeys, { key, request, first, count, lastHash }: NewClaim): ClaimRow {
  const hidden = { key: keys.hide(key), request: keys.hide(request), first, count };
  return { ...hidden, mac: macClaim(keys, hidden, lastHash) };
}

export function isClaimAuthentic(keys: TableKeys, row: ClaimRow, lastHash: string): boolean {
  return sameMac(row.mac, macClaim(keys, row, lastHash));
}

/** Raw, as are all statements of a commit. */
export function insertClaims({ secrets: { current } }: Store, sql: Connection, claims: readonly NewClaim[]): Statement {
  const rows = claims.map((claim) => toClaimRow(current, claim));
  const column = (field: (row: ClaimRow) => string | number) => `{${rows.map(field).join(",")}}`;
  return sql`
    insert into idempotency_keys (key, first, count, request, mac, secret)
    select decode(key, 'hex'), first, count, decode(request, 'hex'), decode(mac, 'hex'), ${current.secret.number}::int
    from unnest(
      ${column((row) => row.key)}::text[],
      ${column((row) => row.first)}::bigint[],
      ${column((row) => row.count)}::int[],
      ${column((row) => row.request)}::text[],
      ${column((row) => row.mac.toString("hex"))}::text[]
    ) as claim (key, first, count, request, mac)`;
}

/** By key, and unchecked. During a rotation each is sought under both secrets, in one statement that sees it once. */
export async function selectClaims(
  { sql, secrets }: Store,
  claims: readonly Claim[],
): Promise<Map<string, StoredClaim>> {
  const found = new Map<string, StoredClaim>();
  if (claims.length === 0) return found;
  const sought = new Map<string, { readonly key: string; readonly keys: TableKeys }>();
  for (let number = secrets.inUse.oldest; number <= secrets.inUse.inForce; number += 1) {
    const keys = secrets.require(number);
    for (const { key } of claims) sought.set(keys.hide(key), { key, keys });
  }
  // Raw: it is on the commit path, and the lateral join holds the planner to the index.
  const rows = await ask(sql<{ key: string; first: string; count: number; request: string; mac: Buffer }[]>`
    select wanted as key, first, count, encode(request, 'hex') as request, mac
    from unnest(${[...sought.keys()]}::text[]) wanted, lateral (
      select * from idempotency_keys where key = decode(wanted, 'hex') limit 1
    ) claim`);
  for (const row of rows) {
    const as = sought.get(row.key);
    if (as) found.set(as.key, { ...row, first: Number(row.first), keys: as.keys });
  }
  return found;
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
function macClaim(keys: TableKeys, { key, request, first, count }: Omit<ClaimRow, "mac">, lastHash: string): Buffer {
  return keys.mac("idempotency row", `${key} ${request} ${first} ${count} ${lastHash}`);
}
