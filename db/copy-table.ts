import { hash } from "node:crypto";
import type { TransactionSql } from "postgres";
import { DatabaseError } from "./error.ts";
import { listPartitions } from "./partitions.ts";

// Raw SQL throughout: it copies any table as whole rows of text, through a cursor.

const PAGE_ROWS = 2000;
const PAGE_BYTES = 4 * 2 ** 20;

/** So that one row is one text on both sides, whatever the server's settings. */
async function fixTextForms(sql: TransactionSql): Promise<void> {
  await sql`select set_config('timezone', 'UTC', true), set_config('datestyle', 'ISO', true),
    set_config('bytea_output', 'hex', true)`;
}

/** Copies a table to its twin in bounded memory, and checks each page against what the target says that it stored. */
export async function copyTable(
  from: TransactionSql,
  to: TransactionSql,
  table: string,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  await Promise.all([fixTextForms(from), fixTextForms(to)]);
  const [{ total }] = await from<[{ total: number }]>`select count(*)::float8 as total from ${from(table)}`;
  const differs = new DatabaseError("unsupported", `The copy of the table ${table} differs from the original.`);
  let done = 0;
  for await (const rows of readPages(from, table)) {
    const [{ digest }] = await to<[{ digest: string }]>`
      with copied as (
        insert into ${to(table)} as stored select * from unnest(${rows}::text[]::${to(table)}[]) returning stored::text
      )
      select encode(sha256(convert_to(string_agg(stored, ''), 'UTF8')), 'hex') as digest from copied`;
    if (digest !== hash("sha256", rows.join(""))) throw differs;
    done += rows.length;
    onProgress(done, total);
  }
  if (done !== total) throw differs;
}

/** A row's place is unique only within its partition. */
async function* readPages(sql: TransactionSql, table: string): AsyncGenerator<string[]> {
  const partitions = await listPartitions(sql, table);
  for (const name of partitions.length > 0 ? partitions : [table]) yield* readPagesByPlace(sql, name);
}

/** A row may be of many megabytes, so the sizes are asked for first. */
async function* readPagesByPlace(sql: TransactionSql, table: string): AsyncGenerator<string[]> {
  await sql`declare sizes no scroll cursor for
    select ctid::text as place, octet_length(whole::text) as bytes from ${sql(table)} whole`;
  const read = async (places: readonly string[]) => {
    const rows = await sql<{ text: string }[]>`
      select whole::text as text from ${sql(table)} whole where ctid = any(${places}::text[]::tid[])`;
    return rows.map(({ text }) => text);
  };
  for (;;) {
    const sizes = await sql.unsafe<{ place: string; bytes: number }[]>(`fetch ${PAGE_ROWS} from sizes`);
    if (sizes.length === 0) break;
    let page = { places: [] as string[], bytes: 0 };
    for (const { place, bytes } of sizes) {
      if (page.bytes >= PAGE_BYTES) {
        yield await read(page.places);
        page = { places: [], bytes: 0 };
      }
      page.places.push(place);
      page.bytes += bytes;
    }
    yield await read(page.places);
  }
  await sql`close sizes`;
}
