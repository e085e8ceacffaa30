import { isLedgerError } from "../format/error.ts";
import type { Span } from "../format/proof.ts";
import { TILE_WIDTH } from "../format/tile.ts";
import type { LogPlace } from "../open.ts";
import { PAGE_LEAVES } from "../read-leaves.ts";
import { EMPTY_HEAD } from "../store/head.ts";
import type { Store } from "../store/store.ts";
import { Tree } from "../store/tree.ts";
import { checkTextPages, checkVaultPages } from "./content.ts";
import { type Damage, damage } from "./damage.ts";
import { type Ends, readEnds } from "./ends.ts";
import { checkExtent, rewritten } from "./events.ts";
import { checkMarks } from "./marks.ts";
import { checkRows, selectRows } from "./rows.ts";

/** What is still to be checked. A check that was interrupted goes on from the last of these that it gave. */
export interface Unchecked {
  /** Events, with their rows, hashes and content. The log must have them all. */
  readonly spans: readonly Span[];
  /** The permanent texts whose digests sort after this. Null for none, and empty for all. */
  readonly textsAfter: string | null;
}

/**
 * Makes the checks of `verifyLog` on some parts of the log, at a cost that follows those parts. Each row is proved
 * against the head, so a part needs nothing of those before it. It pauses after each short step with what is left, and
 * ends with the first damage that it finds.
 */
export async function* checkInSteps(place: LogPlace, asked: Unchecked): AsyncGenerator<Unchecked, Damage | undefined> {
  const ends = await readEnds(place);
  if ("cause" in ends) return ends;
  try {
    const tree = await loadTree(ends, Math.max(0, ...asked.spans.map(({ to }) => to)));
    if ("cause" in tree) return tree;
    // The embedded database shares the gate's thread.
    const width = place.database.embedded ? TILE_WIDTH : PAGE_LEAVES;
    let left = asked;
    for (const [at, span] of asked.spans.entries()) {
      for (let from = span.from; from < span.to; ) {
        const to = Math.min(span.to, from - (from % width) + width);
        const found =
          (await checkEventRows(ends.store, tree, from, to)) ??
          (yield* pausing(checkVaultPages(ends.store, from, to), left));
        if (found) return found;
        from = to;
        left = { ...left, spans: [...(from < span.to ? [{ ...span, from }] : []), ...asked.spans.slice(at + 1)] };
        yield left;
      }
    }
    if (asked.textsAfter === null) return undefined;
    const pages = checkTextPages(ends.store, asked.textsAfter);
    for (let page = await pages.next(); ; page = await pages.next()) {
      if (page.done) return page.value;
      yield { spans: [], textsAfter: page.value };
    }
  } catch (error) {
    if (!isLedgerError(error, "tampered")) throw error;
    return damage("tree", error.index, error.message);
  }
}

async function* pausing<Result>(steps: AsyncGenerator<unknown, Result>, left: Unchecked) {
  for (let step = await steps.next(); ; step = await steps.next()) {
    if (step.done) return step.value;
    yield left;
  }
}

async function loadTree({ store, stored, signed, putBack }: Ends, needed: number): Promise<Tree | Damage> {
  const head = (stored.authentic && stored.head) || EMPTY_HEAD;
  const committed = Math.max(head.size, signed.size, needed);
  if (stored.authentic && stored.end > committed) {
    return damage("appended", committed, `A row past event ${committed - 1} was added from outside.`);
  }
  const found = checkExtent(stored, signed, stored.end, committed) ?? putBack;
  if (found) return found;
  const tree = await Tree.load(store, head);
  return (await tree.rootAt(signed.size)) === signed.root ? tree : rewritten(signed.size);
}

async function checkEventRows(store: Store, tree: Tree, from: number, to: number): Promise<Damage | undefined> {
  const rows = await selectRows(store, from === 0 ? undefined : from, to - from);
  const found = checkRows(store.secrets, rows, from, tree.head.size);
  if (found) return found;
  const end = from + rows.length;
  if (end < to) return damage("removed", end, `Event ${end} was removed.`);
  await tree.check(rows.map(({ index, hash, leaf }) => ({ index, hash, text: leaf })));
  return checkMarks(store, rows);
}
