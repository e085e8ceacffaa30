import { fromBase64 } from "../../ledger/format/base64.ts";
import type { Checkpoint } from "../../ledger/format/checkpoint.ts";
import { rootOfCover } from "../../ledger/format/compact-range.ts";
import { parentHash, sameHash } from "../../ledger/format/merkle.ts";
import type { Sha256 } from "../../ledger/format/sha256.ts";
import { Flaw, type PackFiles } from "../archive/files.ts";
import { eachLine } from "../archive/read-text.ts";
import { PATHS } from "../pack/manifest.ts";

/** An earlier tree that the pack's must have grown from. */
export interface Stop extends Pick<Checkpoint, "size" | "root"> {
  /** `differs` is false where the pack does not show the tree at that size at all. */
  missed(differs: boolean): Flaw;
}

/**
 * Rebuilds the tree from left to right, out of the pack's leaves and the subtrees that stand for the rest. Reaching the
 * checkpoint's root proves every leaf's inclusion at once, and each root met on the way proves consistency.
 */
export class TreeWalk {
  readonly #sha256: Sha256;
  readonly #gaps: AsyncGenerator<string, void>;
  /** Largest first. */
  readonly #stops: Stop[];
  readonly #edge: Uint8Array[] = [];
  #size = 0;

  constructor(sha256: Sha256, files: PackFiles, stops: readonly Stop[]) {
    this.#sha256 = sha256;
    this.#gaps = eachLine(files, PATHS.tree, 100);
    this.#stops = stops.toSorted((one, other) => other.size - one.size);
    this.#checkStops();
  }

  get size(): number {
    return this.#size;
  }

  append(hash: Uint8Array, width = 1): void {
    let merged = hash;
    for (let index = this.#size / width; index % 2 === 1; index = (index - 1) / 2) {
      merged = parentHash(this.#sha256, this.#edge.pop() as Uint8Array, merged);
    }
    this.#edge.push(merged);
    this.#size += width;
    this.#checkStops();
  }

  async skipTo(size: number): Promise<void> {
    while (this.#size < size) {
      const { value: line } = await this.#gaps.next();
      const [, level, index, hash] =
        /^(\d{1,2}) (\d{1,16}) ([A-Za-z\d+/]{42}[AEIMQUYcgkosw048]=)$/.exec(line ?? "") ?? [];
      const width = 2 ** Number(level);
      if (hash === undefined || Number(index) * width !== this.#size || this.#size + width > size) {
        throw new Flaw(PATHS.tree, `does not stand for event ${this.#size}, which is not in the pack either.`);
      }
      this.append(fromBase64(hash), width);
    }
  }

  async finish({ size, root }: Checkpoint): Promise<void> {
    await this.skipTo(size);
    if (!(await this.#gaps.next()).done) throw new Flaw(PATHS.tree, "goes on past the checkpoint.");
    if (this.#size !== size || !sameHash(rootOfCover(this.#sha256, this.#edge), root)) {
      throw new Flaw(PATHS.checkpoint, "is not the root of the pack's events.");
    }
    const beyond = this.#stops.at(-1);
    if (beyond) throw beyond.missed(false);
  }

  async close(): Promise<void> {
    await this.#gaps.return();
  }

  #checkStops(): void {
    for (let stop = this.#stops.at(-1); stop && stop.size <= this.#size; stop = this.#stops.at(-1)) {
      if (stop.size < this.#size) throw stop.missed(false);
      if (!sameHash(rootOfCover(this.#sha256, this.#edge), stop.root)) throw stop.missed(true);
      this.#stops.pop();
    }
  }
}
