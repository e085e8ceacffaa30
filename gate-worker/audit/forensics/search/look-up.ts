import { LRUCache } from "lru-cache";
import { CONFIDENTIALITIES, type Confidentiality } from "../../../../flow/label.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import { keptUntilErasure } from "../../../core/index.ts";
import { Bitmap, createTokeniser, readPosition, selectHolders } from "../../../worker/index.ts";
import { clearedAmong } from "../../queries/cleared.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { scopeAround } from "../../queries/scope.ts";

/** The events within the reader's systems that hold a value, by whether the reader is cleared for it there. */
export interface Holders {
  readonly cleared: Bitmap;
  readonly hidden: Bitmap;
}

interface Postings {
  readonly size: number;
  readonly byLevel: ReadonlyMap<Confidentiality, Bitmap>;
}

/**
 * A common value is in very many rows, and the next look at it reads only the newer ones. What was read from rows that
 * someone had changed must not outlive them, so it is kept for one build of the projections, and for a minute at most.
 */
const rememberedOf = keptUntilErasure(
  () => new LRUCache<string, Postings>({ max: 32, ttl: 60_000, noUpdateTTL: true }),
);

async function postingsOf(
  { services, history, coverage, secret }: Inquiry,
  keys: readonly string[],
): Promise<Postings> {
  const tokens = keys.map(createTokeniser(services.keys));
  const erasures = history.standing.term("type", "content.erased").count(0, coverage.size);
  const build = (await readPosition(services))?.position.build;
  const [remembered, name] = [rememberedOf(services), `${build} ${erasures} ${tokens}`];
  const known = remembered.get(name) ?? { size: 0, byLevel: new Map<Confidentiality, Bitmap>() };
  if (known.size >= coverage.size) return known;

  const newer = await selectHolders(services.database.drizzle, tokens, known.size, coverage.size);
  // The rows are then gone or have other tokens, and "nothing found" would be false.
  if (services.log.secrets.inForce !== secret) {
    throw new Refusal("conflict", "The secret was rotated, and the search index is being rebuilt. Try again shortly.");
  }
  const position = (await readPosition(services))?.position;
  if (!position || position.build !== build || position.size < coverage.size)
    throw new Refusal("conflict", "The search index is being rebuilt. Try again shortly.");
  const withNewer = (level: Confidentiality) =>
    Bitmap.union([known.byLevel, newer].flatMap((byLevel) => byLevel.get(level) ?? []));
  const postings = {
    size: coverage.size,
    byLevel: new Map(CONFIDENTIALITIES.map((level) => [level, withNewer(level)])),
  };
  remembered.set(name, postings);
  return postings;
}

export async function findHolders(inquiry: Inquiry, keys: readonly string[]): Promise<Holders> {
  const levels = [...(await postingsOf(inquiry, keys)).byLevel];
  const holding = Bitmap.union(levels.map(([, events]) => events));
  const scope = await scopeAround(inquiry, holding);
  const cleared = clearedAmong(scope, levels);
  return { cleared, hidden: scope.visible.and(holding).without(cleared) };
}
