import { and, eq, gt, lt, sql } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { events, idempotencyKeys } from "../../db/schema/ledger.ts";
import { type ClaimRow, isClaimAuthentic, toClaimRow } from "../store/idempotency.ts";
import { ask, type Store } from "../store/store.ts";
import type { Pass, Step } from "./step.ts";

const PAGE_ROWS = 256;

const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

/** An idempotency key may outlast a rotation, so each row is hidden and authenticated again under the secret in force. */
export async function* rewriteClaims({ store, inUse, keys }: Pass): AsyncGenerator<Step> {
  for (let after: Uint8Array = Buffer.alloc(0); ; ) {
    const page = await selectPage(store, after, inUse.inForce);
    const damaged: number[] = [];
    const rows = page.flatMap(({ row: { first, count, secret, ...bytes }, last }) => {
      const row = { first, count, key: toHex(bytes.key), request: toHex(bytes.request), mac: toHex(bytes.mac) };
      const [old, lastHash] = [store.secrets.find(secret, inUse), last ? toHex(last) : ""];
      if (!old || row.key.length !== 64 || row.request.length !== 64 || !isClaimAuthentic(old, row, lastHash)) {
        damaged.push(first);
        return [];
      }
      const claim = { key: old.reveal(row.key), request: old.reveal(row.request), first, count, lastHash };
      return { was: row.key, ...toClaimRow(keys, claim) };
    });
    if (rows.length > 0) await replaceRows(store, rows, inUse.inForce);
    const last = page.at(-1)?.row.key;
    // The keys are random, so the last one says how far the walk has come.
    yield { share: last ? (last[0] ?? 0) / 256 : 1, met: rows.length, damaged };
    if (!last) return;
    after = last;
  }
}

function selectPage(store: Store, after: Uint8Array, belowSecret: number) {
  const { key, first, count, secret } = idempotencyKeys;
  return ask(
    query(store.sql)
      .select({ row: idempotencyKeys, last: events.hash })
      .from(idempotencyKeys)
      .leftJoin(events, eq(events.index, sql`${first} + ${count} - 1`))
      .where(and(gt(key, after), lt(secret, belowSecret)))
      .orderBy(key)
      .limit(PAGE_ROWS),
  );
}

/** Raw: Drizzle cannot give each row of one update its own values. */
async function replaceRows(store: Store, rows: readonly (ClaimRow & { was: string })[], secret: number): Promise<void> {
  await ask(store.sql`
    update idempotency_keys stored
    set key = decode(given.key, 'hex'), request = decode(given.request, 'hex'), mac = decode(given.mac, 'hex'),
      secret = ${secret}
    from unnest(
      ${rows.map((row) => row.was)}::text[],
      ${rows.map((row) => row.key)}::text[],
      ${rows.map((row) => row.request)}::text[],
      ${rows.map((row) => row.mac)}::text[]
    ) given (was, key, request, mac)
    where stored.key = decode(given.was, 'hex')`);
}
