import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { parseList, type Rows, readRows } from "../../../flow/content/list.ts";
import { assumeEvent } from "../../../flow/events/event.ts";
import type { JsonObject } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import type { Source } from "../../../flow/policy/policy.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { forEachInTurns } from "../in-turns.ts";
import { isErased } from "./erased-ranges.ts";

/** A text up to this length is parsed within one turn. */
export const SHORT_LIST = 64 * 1024;

interface Parsed {
  readonly rows: Promise<Rows>;
  /** The events that the text is known to be stored with. */
  readonly places: Set<number>;
}

const caches = new WeakMap<LogReader, LRUCache<string, Parsed>>();

function findCache(log: LogReader) {
  const held = caches.get(log);
  if (held) return held;
  const cache = new LRUCache<string, Parsed>({ maxSize: LIMITS.listBytes });
  log.subscribe((leaves) => {
    for (const { type, body } of leaves.map(assumeEvent)) {
      if (type !== "content.erased") continue;
      for (const [key, { places }] of [...cache.entries()]) {
        if (places.size === 0 || [...places].some((at) => isErased(body.events, at))) cache.delete(key);
      }
    }
  });
  caches.set(log, cache);
  return cache;
}

async function parseInTurns(source: Source, text: string): Promise<Rows> {
  const rows: JsonObject[] = [];
  await forEachInTurns(readRows(source, text), (row) => rows.push(row));
  return rows;
}

/**
 * A list's rows. A long text is parsed once, for the gate, the worker, pages and every version that keeps it. `at` is
 * the event that stored it. Without one, any erasure may have been of this text.
 */
export async function parseListOnce(log: LogReader, source: Source, text: string, at?: number): Promise<Rows> {
  if (text.length <= SHORT_LIST) return parseList(source, text);
  const columns = [...source.fields.values()].map(({ path, type }) => [path, type]);
  const [cache, key] = [findCache(log), `${hash("sha256", text)} ${JSON.stringify(columns)}`];
  let parsed = cache.get(key);
  if (!parsed) {
    parsed = { rows: parseInTurns(source, text), places: new Set() };
    cache.set(key, parsed, { size: text.length });
    parsed.rows.catch(() => cache.delete(key));
  }
  if (at !== undefined) parsed.places.add(at);
  return parsed.rows;
}
