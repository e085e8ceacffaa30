import { ask } from "../store/store.ts";
import type { Pass, Step } from "./step.ts";

const PAGE_ROWS = 1024;

/**
 * A spent key is the first block of a hidden hash, so it can be hidden again by itself. It comes after the idempotency
 * keys, which may turn into spent ones meanwhile. Raw: Drizzle cannot give each row of one update its own values.
 */
export async function* rewriteSpentKeys({ store: { sql, secrets }, inUse, keys }: Pass): AsyncGenerator<Step> {
  for (let after = "0".repeat(32); ; ) {
    const page = await ask(sql<{ hex: string; secret: number }[]>`
      select replace(key::text, '-', '') as hex, secret from spent_keys
      where key > ${after}::text::uuid and secret < ${inUse.inForce} order by key limit ${PAGE_ROWS}`);
    const rows = page.flatMap(({ hex, secret }) => {
      const old = secrets.find(secret, inUse);
      return old ? { was: hex, key: keys.hide(old.reveal(hex)) } : [];
    });
    await ask(sql`
      update spent_keys stored set key = given.key::uuid, secret = ${inUse.inForce}
      from unnest(${rows.map(({ was }) => was)}::text[], ${rows.map(({ key }) => key)}::text[]) given (was, key)
      where stored.key = given.was::uuid`);
    const last = page.at(-1)?.hex;
    yield { share: last ? Number.parseInt(last.slice(0, 2), 16) / 256 : 1, met: rows.length, damaged: [] };
    if (!last) return;
    after = last;
  }
}
