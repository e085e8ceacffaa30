import type { Lists } from "../../../flow/examine/content.ts";
import type { Governance, Tree } from "../../../flow/governance/state.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { type ErasedRanges, isErased } from "./erased-ranges.ts";
import { loadLists } from "./load-lists.ts";

interface Held {
  readonly tree: Tree;
  readonly loaded: Promise<Lists>;
  lists?: Lists;
}

/** Each system's lists, as of the version that was last asked for. */
export class ListsInForce {
  readonly #bySystem = new Map<string, Held>();

  find({ index, body }: Tree): Lists | undefined {
    const held = this.#bySystem.get(body.system);
    return held?.tree.index === index ? held.lists : undefined;
  }

  /** The tree must be committed, since it is known by its index. All who ask at once share one load. */
  load(log: LogReader, governance: Governance, tree: Tree): Promise<Lists> {
    const { system } = tree.body;
    const known = this.#bySystem.get(system);
    if (known?.tree.index === tree.index) return known.loaded;
    const held: Held = { tree, loaded: loadLists(log, governance, tree) };
    held.loaded.then(
      (lists) => {
        held.lists = lists;
      },
      () => this.#bySystem.get(system) === held && this.#bySystem.delete(system),
    );
    this.#bySystem.set(system, held);
    return held.loaded;
  }

  /** A load that is under way then fills an entry that nobody looks at, so erased rows do not come back. */
  erased(ranges: ErasedRanges): void {
    for (const [system, { tree }] of this.#bySystem) {
      if (tree.body.lists.some(({ content }) => isErased(ranges, content.at))) this.#bySystem.delete(system);
    }
  }
}
