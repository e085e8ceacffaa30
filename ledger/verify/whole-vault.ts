import { PAGE_LEAVES } from "../read-leaves.ts";
import { type Store, tampered } from "../store/store.ts";
import type { Tree } from "../store/tree.ts";
import { scanVault } from "../store/vault.ts";
import type { VaultRow } from "../store/vault-row.ts";
import { checkRows, selectRows } from "./rows.ts";

/** Like `scanVault`, but it throws where a row is missing. Each event's seal says whether one starts there. */
export async function* scanWholeVault(store: Store, tree: Tree, from: number, to: number): AsyncGenerator<VaultRow[]> {
  let next = from;
  async function requireOnly(found: readonly VaultRow[], until: number): Promise<void> {
    const starts = new Set(found.map(({ first }) => first));
    while (next < until) {
      const rows = await selectRows(store, next, Math.min(PAGE_LEAVES, until - next));
      if (rows.length === 0) throw tampered(next, `Event ${next} was removed.`);
      // What counts is what the scan saw, not what the table holds by now.
      const seen = rows.map((row) => ({ ...row, startsContent: starts.has(row.index) }));
      const damage = checkRows(store.secrets, seen, next, tree.head.size);
      if (damage) throw tampered(damage.index, damage.message);
      await tree.check(rows.map(({ index, hash, leaf }) => ({ index, hash, text: leaf })));
      next += rows.length;
    }
  }
  for await (const page of scanVault(store, from, to)) {
    await requireOnly(page, (page.at(-1)?.first ?? next) + 1);
    yield page;
  }
  await requireOnly([], to);
}
