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

/** Decrypts the content of the first `size` events, and checks each value against its commitment. */
export async function checkVault(store: Store, size: number): Promise<Damage | undefined> {
  try {
    for await (const rows of scanVault(store, 0, size)) {
      for (const row of rows) for (const [commitment, item] of row.items) checkItem(row, commitment, item);
    }
    return undefined;
  } catch (error) {
    if (!isLedgerError(error, "tampered")) throw error;
    return damage("content", error.index, `The content of event ${error.index} does not match what was committed.`);
  }
}

export async function checkTexts({ sql }: Store): Promise<Damage | undefined> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const rows: { digest: string; text: string }[] = await ask(
      query(sql).select().from(texts).where(gt(texts.digest, after)).orderBy(texts.digest).limit(PAGE_TEXTS),
    );
    const edited = rows.find(({ digest, text }) => textDigest(nodeSha256, text) !== digest);
    if (edited) return damage("text", undefined, `The text with the digest ${edited.digest} was edited.`);
    after = rows.at(-1)?.digest;
  }
  return undefined;
}
