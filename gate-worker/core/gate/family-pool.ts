/** A family above this is kept apart from the others, so that it cannot push them out. */
export const LARGE_FAMILY_BYTES = 8 * 2 ** 20;

interface Share {
  bytes: number;
  /** The size of each family by its root, least recently used first. */
  readonly sizes: Map<string, number>;
}

/** Accounts for a bounded amount of memory that keys share. The key that holds the most is the one that gives way. */
export class FamilyPool {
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

  *roots(): Iterable<string> {
    for (const { sizes } of this.#shares.values()) yield* sizes.keys();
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
