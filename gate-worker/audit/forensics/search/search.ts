import { LIMITS } from "../../../../flow/limits.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { type Kind, PARTLY_INDEXED, parseSought, SHORTEST_TEXT, type Sought } from "../../../worker/index.ts";
import { inquire } from "../../queries/inquiry.ts";
import type { Reader } from "../../queries/reader.ts";
import { scopeAround } from "../../queries/scope.ts";
import type { Coverage } from "../../queries/view.ts";
import { requireAuditor } from "../../require-auditor.ts";
import { type Hit, hitsAt, readThrough } from "./hits.ts";
import { findHolders } from "./look-up.ts";
import type { Search } from "./request.ts";

const PAGE_HITS = 25;

export interface Found {
  readonly kind: Kind;
  readonly total: number;
  /** How many of them are calls, and how many of those went ahead. */
  readonly calls: number;
  readonly wentAhead: number;
  /** Oldest first. */
  readonly hits: readonly Hit[];
  readonly next: number | null;
  /** Large values that were searched only as far as they are indexed. */
  readonly partlySearched: number;
  readonly aboveClearance: boolean;
  readonly coverage: Coverage;
}

function soughtIn(value: string): Sought {
  if (Buffer.byteLength(value) > LIMITS.valueBytes) {
    throw new Refusal("limit", "The value is larger than the limit valueBytes, 4 MiB.");
  }
  const sought = parseSought(value);
  if (sought.spelling.length >= SHORTEST_TEXT) return sought;
  throw new Refusal("invalid", `A value to search for has at least ${SHORTEST_TEXT} characters.`);
}

/** Where a value stands in the reader's systems. The value is written nowhere. */
export async function searchValue(services: Services, reader: Reader, search: Search): Promise<Found> {
  const { aboveClearance = false, after = -1 } = search;
  const sought = soughtIn(search.value);
  const inquiry = await inquire(services, reader);
  const { coverage } = inquiry;
  const holding = async (keys: readonly string[]) => {
    const { cleared, hidden } = await findHolders(inquiry, keys);
    return aboveClearance ? cleared.or(hidden) : cleared;
  };
  const indexed = await holding(sought.keys);
  const read = await readThrough(inquiry, (await holding([PARTLY_INDEXED])).without(indexed), sought, aboveClearance);
  const events = indexed.or(read.found);
  const total = events.count();
  const { index } = await scopeAround(inquiry, events);

  if (aboveClearance) {
    await services.gate.record((recorder) => {
      requireAuditor(recorder, reader.id, reader.systems === "all" ? [] : reader.systems);
      recorder.append("value.searched", reader.id, { found: total });
    });
  }
  const page = events.ascending(Math.min(after + 1, coverage.size), PAGE_HITS + 1);
  return {
    kind: sought.kind,
    total,
    calls: index.term("type", "call.decided").countIn(events),
    wentAhead: index.term("has", "gone-ahead").countIn(events),
    hits: await hitsAt(inquiry, page.slice(0, PAGE_HITS), sought, aboveClearance),
    next: page.length > PAGE_HITS ? (page.at(-2) ?? null) : null,
    partlySearched: read.unread,
    aboveClearance,
    coverage,
  };
}
