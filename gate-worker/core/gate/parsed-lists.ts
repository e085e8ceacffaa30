import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { parseList, type Rows, readRows } from "../../../flow/content/list.ts";
import type { JsonObject } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import type { Source } from "../../../flow/policy/policy.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { forEachInTurns } from "../in-turns.ts";
import { isErasure } from "../kept.ts";

/** A text up to this length is parsed within one turn. */
export const SHORT_LIST = 64 * 1024;

const caches = new WeakMap<LogReader, LRUCache<string, Promise<Rows>>>();

function findCache(log: LogReader) {
  const held = caches.get(log);
  if (held) return held;
  const cache = new LRUCache<string, Promise<Rows>>({ maxSize: LIMITS.listBytes });
  log.subscribe((leaves) => {
    if (leaves.some(({ entry }) => isErasure(entry))) cache.clear();
  });
  caches.set(log, cache);
  return cache;
}

async function parseInTurns(source: Source, text: string): Promise<Rows> {
  const rows: JsonObject[] = [];
  await forEachInTurns(readRows(source, text), (row) => rows.push(row));
  return rows;
}

/** A list's rows. A long text is parsed once, for the gate, the worker, pages and every version that keeps it. */
export async function parseListOnce(log: LogReader, source: Source, text: string): Promise<Rows> {
  if (text.length <= SHORT_LIST) return parseList(source, text);
  const columns = [...source.fields.values()].map(({ path, type }) => [path, type]);
  const [cache, key] = [findCache(log), `${hash("sha256", text)} ${JSON.stringify(columns)}`];
  const held = cache.get(key);
  if (held) return held;
  const rows = parseInTurns(source, text);
  cache.set(key, rows, { size: text.length });
  rows.catch(() => cache.delete(key));
  return rows;
}
