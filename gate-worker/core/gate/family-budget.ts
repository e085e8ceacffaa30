import { getHeapStatistics } from "node:v8";
import { LIMITS } from "../../../flow/limits.ts";

/** A family above this is kept apart from the others, so that it cannot push them out. */
export const LARGE_FAMILY_BYTES = 8 * 2 ** 20;
/** Parsed content and match indexes come on top of both pools, so the heap holds a small multiple of them. */
const SMALL_POOL_BYTES = 64 * 2 ** 20;
/** Room for two full runs, where the heap is large enough. */
const LARGE_POOL_BYTES = Math.min(2 * (LIMITS.contentPerRun + 32 * 2 ** 20), getHeapStatistics().heap_size_limit / 4);
/** Many agents never close a run, and a large one should not hold its memory for good. */
const LARGE_IDLE_MS = 15 * 60_000;

interface Share {
  bytes: number;
  /** The size of each family by its root, least recently used first. */
  readonly sizes: Map<string, number>;
}

/** Accounts for a bounded amount of memory that keys share. The key that holds the most is the one that gives way. */
class Pool {
  readonly #mostBytes: number;
  readonly #shares = new Map<string, Share>();
  #bytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  /** A family that is there already keeps its place in the order. */
  count(key: string, root: string, bytes: number): void {
    const share = this.#shares.get(key) ?? { bytes: 0, sizes: new Map() };
    const growth = bytes - (share.sizes.get(root) ?? 0);
    this.#shares.set(key, share);
    share.sizes.set(root, bytes);
    share.bytes += growth;
    this.#bytes += growth;
  }

  remove(key: string, root: string): void {
    const share = this.#shares.get(key);
    const bytes = share?.sizes.get(root);
    if (!share || bytes === undefined) return;
    share.sizes.delete(root);
    share.bytes -= bytes;
    this.#bytes -= bytes;
    if (share.sizes.size === 0) this.#shares.delete(key);
  }

  /** The family to evict, while the pool is too full. */
  findSurplus(mustStay: (root: string) => boolean): string | undefined {
    if (this.#bytes <= this.#mostBytes) return undefined;
    let [surplus, most]: [string | undefined, number] = [undefined, 0];
    for (const { bytes, sizes } of this.#shares.values()) {
      if (bytes <= most) continue;
      for (const root of sizes.keys()) {
        if (mustStay(root)) continue;
        [surplus, most] = [root, bytes];
        break;
      }
    }
    return surplus;
  }
}

/** Says which run families a process keeps in memory. */
export class FamilyBudget {
  readonly #small: Pool;
  readonly #large: Pool;
  readonly #keys = new Map<string, string>();
  /** When each large family was last used, oldest first. */
  readonly #largeUsedAt = new Map<string, number>();
  /** It stays whatever its size, or each of its calls would load it again. */
  #latestLarge: string | undefined;

  constructor(smallBytes = SMALL_POOL_BYTES, largeBytes = LARGE_POOL_BYTES) {
    this.#small = new Pool(smallBytes);
    this.#large = new Pool(largeBytes);
  }

  /** `key` is the one that opened the family. */
  use(root: string, key: string, bytes: number): void {
    this.remove(root);
    this.#keys.set(root, key);
    if (bytes > LARGE_FAMILY_BYTES) {
      this.#latestLarge = root;
      this.#largeUsedAt.set(root, performance.now());
    }
    this.resize(root, bytes);
  }

  /** For a family that has grown without being used. */
  resize(root: string, bytes: number): void {
    const key = this.#keys.get(root);
    if (key !== undefined) this.#findPool(root).count(key, root, bytes);
  }

  remove(root: string): void {
    const key = this.#keys.get(root);
    if (key !== undefined) this.#findPool(root).remove(key, root);
    this.#keys.delete(root);
    this.#largeUsedAt.delete(root);
  }

  /** Removes the families that no longer fit or have long been idle, and returns their roots. */
  trim(isInUse: (root: string) => boolean = () => false): string[] {
    const removed: string[] = [];
    const evict = (root: string) => {
      this.remove(root);
      removed.push(root);
    };
    for (const [root, usedAt] of this.#largeUsedAt) {
      if (performance.now() - usedAt < LARGE_IDLE_MS) break;
      if (!isInUse(root)) evict(root);
    }
    const mustStay = (root: string) => root === this.#latestLarge || isInUse(root);
    for (const pool of [this.#small, this.#large]) {
      for (let root = pool.findSurplus(mustStay); root !== undefined; root = pool.findSurplus(mustStay)) evict(root);
    }
    return removed;
  }

  #findPool(root: string): Pool {
    return this.#largeUsedAt.has(root) ? this.#large : this.#small;
  }
}
