import { and, eq, gte, lt } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { events, seals } from "../../db/schema/ledger.ts";
import { EVENTS_PER_SEAL_ROW, withNewestSeals } from "../store/seals.ts";
import { ask } from "../store/store.ts";
import { SEAL_BYTES } from "../store/table-keys.ts";
import type { Pass, Step } from "./step.ts";

const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

export async function* renewSeals(pass: Pass): AsyncGenerator<Step> {
  for (let first = 0; first < pass.size; first += EVENTS_PER_SEAL_ROW) {
    const until = Math.min(first + EVENTS_PER_SEAL_ROW, pass.size);
    // One statement writes a row of seals and cannot lose it to an erasure, so nothing has to be met again.
    yield { share: until / pass.size, met: 0, damaged: await renewRow(pass, first, until) };
  }
}

/** A new seal says what the old one said, not what the tables say now, so that it hides no damage from `verify`. */
async function renewRow({ store, inUse, keys, abandonsDamaged }: Pass, first: number, until: number) {
  const tables = query(store.sql);
  const isRenewed = and(eq(seals.first, first), gte(seals.secret, inUse.inForce));
  if ((await ask(tables.$count(seals, isRenewed))) > 0) return [];
  const stored = await ask(
    tables
      .select({ index: events.index, hash: events.hash, seal: events.seal, secret: events.secret })
      .from(events)
      .where(and(gte(events.index, first), lt(events.index, until)))
      .orderBy(events.index),
  );
  const rows = await withNewestSeals(
    store,
    stored.map((row) => ({ ...row, hash: toHex(row.hash), seal: toHex(row.seal) })),
  );
  if (rows.length === until - first && rows.every(({ secret }) => secret >= inUse.inForce)) return [];

  const renewed = Buffer.alloc((until - first) * SEAL_BYTES);
  const damaged = new Set(Array.from({ length: until - first }, (_, place) => first + place));
  for (const { index, hash, seal, secret } of rows) {
    const old = hash.length === 64 ? store.secrets.find(secret, inUse) : undefined;
    const startsContent = [true, false].find((starts) => old?.seal(hash, starts) === seal);
    if (startsContent === undefined) continue;
    renewed.write(keys.seal(hash, startsContent), (index - first) * SEAL_BYTES, "hex");
    damaged.delete(index);
  }
  if (damaged.size === 0 || abandonsDamaged) {
    const set = { secret: inUse.inForce, seals: renewed };
    const replacing = { target: seals.first, set, setWhere: lt(seals.secret, inUse.inForce) };
    await ask(
      tables
        .insert(seals)
        .values({ first, ...set })
        .onConflictDoUpdate(replacing),
    );
  }
  return [...damaged];
}
