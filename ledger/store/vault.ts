import type { ContentRef, Opening } from "../log.ts";
import { ask, type Connection, type Statement, type Store } from "./store.ts";
import { decryptRow, type EncryptedRow, encryptRow, openItem, VAULT_LAYOUT, type VaultRow } from "./vault-row.ts";

// Raw SQL throughout: these are the commit path and the bulk reads, and raw statements stay prepared.

/** The most that one query returns. A page has at least one row, however large. */
interface PageBounds {
  readonly rows: number;
  readonly bytes: number;
  readonly belowSecret?: number;
}

const PAGE: PageBounds = { rows: 512, bytes: 4 * 2 ** 20 };
/** More than the column can hold. */
const ANY_SECRET = 2 ** 15;

type Row = Omit<EncryptedRow, "first"> & { readonly first: string };

/** Writes new rows, and replaces those that an erasure has rewritten. */
export function upsertVault({ secrets: { current } }: Store, sql: Connection, rows: readonly VaultRow[]): Statement {
  const column = (field: (row: VaultRow) => string | number) => rows.map(field).join(",");
  return sql`
    insert into vault (first, count, ciphertext, secret, layout)
    select first::bigint, count::int, decode(ciphertext, 'base64'), ${current.secret.number}::int, ${VAULT_LAYOUT}::int
    from unnest(
      string_to_array(${column((row) => row.first)}::text collate "C", ','),
      string_to_array(${column((row) => row.count)}::text collate "C", ','),
      string_to_array(${column((row) => encryptRow(current, row).toString("base64"))}::text collate "C", ',')
    ) as written (first, count, ciphertext)
    on conflict (first) do update
    set count = excluded.count, ciphertext = excluded.ciphertext, secret = excluded.secret, layout = excluded.layout`;
}

/** The rows of the writes that the references point into, in order. */
export async function selectVaultRows({ sql, secrets }: Store, refs: readonly ContentRef[]): Promise<VaultRow[]> {
  if (refs.length === 0) return [];
  const { inUse } = secrets;
  // Each row is fetched by a join of its own, since `= any(…)` would ask every partition for all of them.
  const rows = await ask(sql<Row[]>`
    select first, count, secret, layout, ciphertext from (
      select distinct first as wanted from unnest(${[...new Set(refs.map((ref) => ref.at))]}::bigint[]) at, lateral (
        select first, count from vault where first <= at order by first desc limit 1
      ) nearest where at < first + count
    ) starts, lateral (select * from vault where first = wanted limit 1) stored order by wanted`);
  return rows.map((row) => decryptRow(secrets.find(row.secret, inUse), encrypted(row)));
}

/** Finds the row that holds an event's content, among rows in order. */
export function rowAt(rows: readonly VaultRow[], index: number): VaultRow | undefined {
  for (let low = 0, high = rows.length; low < high; ) {
    const middle = (low + high) >>> 1;
    const row = rows[middle] as VaultRow;
    if (index < row.first) high = middle;
    else if (index >= row.first + row.count) low = middle + 1;
    else return row;
  }
  return undefined;
}

export async function readContent(store: Store, refs: readonly ContentRef[]): Promise<Map<string, Opening>> {
  const rows = await selectVaultRows(store, refs);
  const openings = new Map<string, Opening>();
  for (const { at, commitment } of refs) {
    const row = rowAt(rows, at);
    const item = row?.items.get(commitment);
    if (row !== undefined && item !== undefined) openings.set(commitment, openItem(row, commitment, item));
  }
  return openings;
}

/** The rows that start from `from` up to but not including `to`, in pages that are bounded in rows and in bytes. */
export async function* scanVault(store: Store, from: number, to: number): AsyncGenerator<VaultRow[]> {
  for (let next = from; next < to; ) {
    const { inUse } = store.secrets;
    const rows = await selectVaultPage(store, next, to, PAGE);
    const last = rows.at(-1);
    if (last === undefined) return;
    yield rows.map((row) => decryptRow(store.secrets.find(row.secret, inUse), row));
    next = last.first + 1;
  }
}

export async function selectVaultPage({ sql }: Store, from: number, to: number, page: PageBounds) {
  const rows = await ask(sql<Row[]>`
    select first, count, secret, layout, ciphertext from (
      select *, sum(octet_length(ciphertext)) over (order by first) - octet_length(ciphertext) as bytes_before
      from vault where first >= ${from} and first < ${to} and secret < ${page.belowSecret ?? ANY_SECRET}::int
      order by first limit ${page.rows}
    ) page where bytes_before < ${page.bytes} order by first`);
  return rows.map(encrypted);
}

function encrypted({ first, count, secret, layout, ciphertext }: Row): EncryptedRow {
  return { first: Number(first), count, secret, layout, ciphertext };
}
