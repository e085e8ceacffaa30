import { createHmac } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import type { Database } from "../../../db/database.ts";
import { query } from "../../../db/query.ts";
import { tallyPages, tallyRoot } from "../../../db/schema/tallies.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { Secret } from "../../../ledger/secret.ts";
import { ask } from "../../../ledger/store/store.ts";
import { sameMac } from "../../../ledger/store/table-keys.ts";

/** All that the log's first `size` events have counted, by the digest of its first page. */
export interface Root {
  readonly size: number;
  readonly page: string | null;
}

export type RootRow = Root & { readonly mac: string };

const PAGES_PER_STATEMENT = 500;

/** The one row that says which pages are current. Its MAC ties it to this log at that size. */
export class StoredRoot {
  readonly #database: Database;
  readonly #log: LogReader;
  /** After a rotation, a row under this one is still taken, until one under the new secret has been seen. */
  #secret: Secret;

  constructor(database: Database, log: LogReader) {
    this.#database = database;
    this.#log = log;
    this.#secret = log.secret;
  }

  async read(): Promise<RootRow | undefined> {
    const [row] = await ask(query(this.#database.urgent).select().from(tallyRoot));
    return row;
  }

  async isAuthentic(row: RootRow): Promise<boolean> {
    if (!(row.size >= 0 && row.size <= this.#log.head.size)) return false;
    for (const secret of new Set([this.#log.secret, this.#secret])) {
      if (!sameMac(Buffer.from(row.mac), Buffer.from(await this.#mac(secret, row)))) continue;
      this.#secret = secret;
      return true;
    }
    return false;
  }

  /** Stores a root and its new pages together. Returns false if another process has replaced `seen` first. */
  async replace(seen: RootRow | undefined, root: Root, pages: ReadonlyMap<string, Buffer>): Promise<boolean> {
    const { secret } = this.#log;
    const row = { size: root.size, page: root.page, mac: await this.#mac(secret, root) };
    const rows = [...pages].map(([path, ciphertext]) => ({ path, ciphertext }));
    const isReplaced = await ask(
      this.#database.drizzle.transaction(async (transaction) => {
        // An instance that hangs must not keep the row from the others.
        if (!this.#database.embedded)
          await transaction.execute(sql`set local idle_in_transaction_session_timeout = '10s'`);
        const taken = await transaction
          .insert(tallyRoot)
          .values(row)
          .onConflictDoUpdate({ target: tallyRoot.single, set: row, setWhere: eq(tallyRoot.mac, seen?.mac ?? "") })
          .returning();
        if (taken.length === 0) return false;
        for (let start = 0; start < rows.length; start += PAGES_PER_STATEMENT) {
          await transaction
            .insert(tallyPages)
            .values(rows.slice(start, start + PAGES_PER_STATEMENT))
            .onConflictDoUpdate({ target: tallyPages.path, set: { ciphertext: sql`excluded.ciphertext` } });
        }
        return true;
      }),
    );
    if (isReplaced) this.#secret = secret;
    return isReplaced;
  }

  async #mac(secret: Secret, { size, page }: Root): Promise<string> {
    const message = `${size} ${await this.#log.rootAt(size)} ${page}`;
    return createHmac("sha256", secret.derive("tally root")).update(message).digest("hex");
  }
}
