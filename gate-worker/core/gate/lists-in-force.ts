import { setTimeout } from "node:timers/promises";
import type { Lists } from "../../../flow/examine/content.ts";
import type { Governance, Tree } from "../../../flow/governance/state.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { loadLists } from "./load-lists.ts";

/** Every write of every system waits while one is being prepared, so a load gets this long and no longer. */
const PATIENCE_MS = 50;

/** The write is to leave the queue, and come again when its lists are there. */
export class StillLoading extends Error {
  readonly loaded: Promise<unknown>;

  constructor(loaded: Promise<unknown>) {
    super("The system's lists are being loaded.");
    this.loaded = loaded;
  }
}

interface Held {
  readonly tree: number;
  readonly loaded: Promise<Lists>;
  readonly patience: Promise<undefined>;
  lists?: Lists;
}

/** Each system's lists, as of the version that was last asked for. */
export class ListsInForce {
  readonly #bySystem = new Map<string, Held>();

  find({ index, body }: Tree): Lists | undefined {
    const held = this.#bySystem.get(body.system);
    return held?.tree === index ? held.lists : undefined;
  }

  /** Throws `StillLoading` where that takes long. */
  async load(log: LogReader, governance: Governance, tree: Tree): Promise<void> {
    const known = this.#bySystem.get(tree.body.system);
    const { loaded, patience } = known?.tree === tree.index ? known : this.#start(log, governance, tree);
    if (!(await Promise.race([loaded, patience]))) throw new StillLoading(loaded);
  }

  /** A load that is under way then fills an entry that nobody looks at, so erased rows do not come back. */
  clear(): void {
    this.#bySystem.clear();
  }

  #start(log: LogReader, governance: Governance, tree: Tree): Held {
    const { system } = tree.body;
    const held: Held = {
      tree: tree.index,
      loaded: loadLists(log, governance, tree),
      patience: setTimeout(PATIENCE_MS),
    };
    held.loaded.then(
      (lists) => {
        held.lists = lists;
      },
      () => this.#bySystem.get(system) === held && this.#bySystem.delete(system),
    );
    this.#bySystem.set(system, held);
    return held;
  }
}
