import { createHash } from "node:crypto";
import type { ContentRef, Opening, Pace } from "../log.ts";
import { ask, type Store } from "./store.ts";
import { readContent } from "./vault.ts";
import {
  createRowDecipher,
  type EncryptedRow,
  FIELD_LENGTH,
  NONCE_BYTES,
  TAG_BYTES,
  VAULT_LAYOUT,
} from "./vault-row.ts";

/** Each of these takes the thread for a millisecond or two. */
const SLICE_BYTES = 256 * 1024;
const REFS_PER_SLICE = 128;
const REFS_PER_SURVEY = 512;

const NEWLINE = 0x0a;

/** A row that has not been read, and what is wanted of it. */
interface Unread extends Omit<EncryptedRow, "ciphertext"> {
  readonly bytes: number;
  readonly refs: ContentRef[];
}

type Found = Map<string, Opening>;

/** As `readContent`, in steps that stay short however much is asked for. `pace` hears the size before any is read. */
export async function readContentInSlices(store: Store, refs: readonly ContentRef[], pace: Pace): Promise<Found> {
  const rows = await survey(store, refs, pace);
  await pace(rows.reduce((sum, { bytes }) => sum + bytes, 0));
  const found: Found = new Map();
  const isWanted = ({ commitment }: ContentRef) => !found.has(commitment);
  let [gathered, bytes]: [ContentRef[], number] = [[], 0];
  async function readGathered(): Promise<void> {
    const [openings] = await Promise.all([readContent(store, gathered), pace(0)]);
    for (const [commitment, opening] of openings) found.set(commitment, opening);
    [gathered, bytes] = [[], 0];
  }
  for (const row of rows) {
    // A value that is passed on is stored again with each write that names it.
    const wanted = row.refs.filter(isWanted);
    if (wanted.length === 0) continue;
    const isLarge = row.bytes > SLICE_BYTES || wanted.length > REFS_PER_SLICE;
    if (isLarge && (await readLargeRow(store, { ...row, refs: wanted }, found, pace))) continue;
    // A large row that fails a check was rewritten between two slices, or is damaged. Reading it whole tells which.
    if (bytes + row.bytes > SLICE_BYTES || gathered.length + wanted.length > REFS_PER_SLICE) await readGathered();
    gathered = gathered.concat(wanted);
    bytes += row.bytes;
  }
  await readGathered();
  return found;
}

async function survey({ sql }: Store, refs: readonly ContentRef[], pace: Pace): Promise<Unread[]> {
  const rows = new Map<number, Unread>();
  for (let start = 0; start < refs.length; start += REFS_PER_SURVEY) {
    const some = refs.slice(start, start + REFS_PER_SURVEY);
    const query = sql<(Omit<Unread, "first" | "refs"> & { at: string; first: string })[]>`
      select at, first, count, secret, layout, bytes
      from unnest(${[...new Set(some.map(({ at }) => at))]}::bigint[]) at, lateral (
        select first, count, secret, layout, octet_length(ciphertext) as bytes
        from vault where first <= at order by first desc limit 1
      ) nearest where at < first + count`;
    const [sizes] = await Promise.all([ask(query), pace(0)]);
    const byEvent = new Map(sizes.map((size) => [Number(size.at), size]));
    for (const ref of some) {
      const size = byEvent.get(ref.at);
      if (!size) continue;
      const first = Number(size.first);
      if (!rows.get(first)?.refs.push(ref)) rows.set(first, { ...size, first, refs: [ref] });
    }
  }
  return [...rows.values()];
}

/** Returns false if the row fails a check. Nothing that is unchecked goes into `found`. */
async function readLargeRow(store: Store, row: Unread, found: Found, pace: Pace): Promise<boolean> {
  const lines = await decryptInSlices(store, row, pace);
  if (!lines) return false;
  const wanted = new Set(row.refs.map(({ commitment }) => commitment));
  for (let start = 0, end = lines.indexOf(NEWLINE); end >= 0; start = end + 1, end = lines.indexOf(NEWLINE, start)) {
    const commitment = lines.toString("latin1", start, start + FIELD_LENGTH);
    if (!wanted.has(commitment)) continue;
    const salt = lines.toString("latin1", start + FIELD_LENGTH, start + 2 * FIELD_LENGTH);
    const json = lines.subarray(start + 2 * FIELD_LENGTH, end);
    const digest = createHash("sha256").update(Buffer.from(salt, "base64url"));
    for (let at = 0; at < json.length; at += SLICE_BYTES) {
      digest.update(json.subarray(at, at + SLICE_BYTES));
      await pace(0);
    }
    if (digest.digest("base64url") !== commitment) return false;
    found.set(commitment, { salt, content: JSON.parse(json.toString()) });
  }
  return true;
}

async function decryptInSlices({ sql, secrets }: Store, row: Unread, pace: Pace): Promise<Buffer | undefined> {
  const keys = secrets.find(row.secret, secrets.inUse);
  if (!keys || row.layout !== VAULT_LAYOUT || row.bytes <= NONCE_BYTES + TAG_BYTES) return undefined;
  // Decrypted in place, so that a long list is not held twice.
  const buffer = Buffer.allocUnsafe(row.bytes);
  const tagAt = row.bytes - TAG_BYTES;
  let decipher: ReturnType<typeof createRowDecipher> | undefined;
  for (let at = 0; at < row.bytes; at += SLICE_BYTES) {
    const end = Math.min(at + SLICE_BYTES, row.bytes);
    // The column is stored uncompressed, so Postgres reads only this part of it.
    const query = sql<{ slice: Buffer }[]>`
      select substring(ciphertext from ${at + 1}::int for ${end - at}::int) as slice from vault where first = ${row.first}`;
    const [[part]] = await Promise.all([ask(query), pace(0)]);
    if (part?.slice.length !== end - at) return undefined;
    part.slice.copy(buffer, at);
    decipher ??= createRowDecipher(keys, row, buffer.subarray(0, NONCE_BYTES));
    const from = Math.max(at, NONCE_BYTES);
    if (from < tagAt) decipher.update(buffer.subarray(from, Math.min(end, tagAt))).copy(buffer, from);
  }
  try {
    decipher?.setAuthTag(buffer.subarray(tagAt)).final();
  } catch {
    return undefined;
  }
  return buffer.subarray(NONCE_BYTES, tagAt);
}
