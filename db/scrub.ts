import type { Sql } from "postgres";

/**
 * Takes the earlier versions of rewritten rows out of the embedded database's files, which are what people back up.
 * On a server that is its owner's job. Raw SQL throughout: Drizzle has no words for upkeep.
 */
export async function scrubEmbedded(sql: Sql): Promise<void> {
  await sql`vacuum (full, analyze) vault, idempotency_keys, spent_keys, payment_segments, logins, value_tokens, span_batches, subject_index`;
  // Statistics hold samples of rows.
  await sql`vacuum full pg_statistic`;
  // The write-ahead log reuses its files without clearing them. Ending one early fills the rest with zeros.
  const files = await sql`select from pg_ls_waldir()`;
  // One more file may be made meanwhile, and the one that is open now comes round again.
  for (let ended = 0; ended < files.length + 2; ended += 1) {
    await sql`select pg_switch_wal()`;
    await sql`checkpoint`;
  }
}
