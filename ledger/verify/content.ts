import { gt } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { texts } from "../../db/schema/ledger.ts";
import { textDigest } from "../format/commitment.ts";
import { isLedgerError } from "../format/error.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { ask, type Store } from "../store/store.ts";
import { scanVault } from "../store/vault.ts";
import { checkItem } from "../store/vault-row.ts";
import { type Damage, damage } from "./damage.ts";

/** A policy has at most 1 MiB. */
const PAGE_TEXTS = 16;

/** Decrypts the content of the writes that start in a range, and checks each value. It pauses after each page. */
export async function* checkVaultPages(
  store: Store,
  from: number,
  to: number,
): AsyncGenerator<void, Damage | undefined> {
  try {
    for await (const rows of scanVault(store, from, to)) {
      for (const row of rows) for (const [commitment, item] of row.items) checkItem(row, commitment, item);
      yield;
    }
    return undefined;
  } catch (error) {
    if (!isLedgerError(error, "tampered")) throw error;
    return damage("content", error.index, `The content of event ${error.index} does not match what was committed.`);
  }
}

/** Checks the texts whose digests sort after `start`. It pauses after each page, with the last digest of it. */
export async function* checkTextPages({ sql }: Store, start: string): AsyncGenerator<string, Damage | undefined> {
  for (let after: string | undefined = start; after !== undefined; ) {
    const rows: { digest: string; text: string }[] = await ask(
      query(sql).select().from(texts).where(gt(texts.digest, after)).orderBy(texts.digest).limit(PAGE_TEXTS),
    );
    const edited = rows.find(({ digest, text }) => textDigest(nodeSha256, text) !== digest);
    if (edited) return damage("text", undefined, `The text with the digest ${edited.digest} was edited.`);
    after = rows.at(-1)?.digest;
    if (after !== undefined) yield after;
  }
  return undefined;
}
