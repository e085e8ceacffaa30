import type { Database } from "../db/database.ts";

/** All that an import adds rows to. */
const TABLES = ["events", "vault", "tree_nodes", "idempotency_keys"];
const BATCH_ROWS = 100;

/** Milliseconds to insert the ledger's rows again, in plain batches, into empty tables with the same indexes. */
export async function timePlainInserts({ sql }: Database): Promise<number> {
  let elapsed = 0;
  for (const table of TABLES) {
    const copy = sql(`plain_${table}`);
    const rows = [...(await sql`select * from ${sql(table)}`)];
    await sql`create table ${copy} (like ${sql(table)} including all)`;
    const start = performance.now();
    for (let at = 0; at < rows.length; at += BATCH_ROWS) {
      await sql`insert into ${copy} ${sql(rows.slice(at, at + BATCH_ROWS))}`;
    }
    elapsed += performance.now() - start;
    await sql`drop table ${copy}`;
  }
  return elapsed;
}
