import { hash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Sql } from "postgres";
import { ask } from "../../../ledger/store/store.ts";
import type { Changes } from "./changes.ts";
import type { TallyCipher } from "./cipher.ts";
import { applyChanges, type ReadSpans, type Span } from "./spans.ts";

// Records are stored in a hash trie. A page names each page under it by its digest, so the first page's digest proves
// what a counter holds, and also that a counter holds nothing.

type Records = Readonly<Record<string, readonly Span[]>>;
type Page = { readonly records: Records } | { readonly children: Readonly<Record<string, string>> };

const RECORDS_PER_PAGE = 32;
/** Of stored bytes. Parsed, they take a small multiple of this. */
const CACHE_BYTES = 16 * 2 ** 20;
/** A missing page is fetched with so many levels under it, which saves round trips. */
const LEVELS_PER_FETCH = 6;
/** Between these, the gate gets the thread. */
const TOKENS_PER_TURN = 256;

const shortHash = (data: string | Buffer): string => hash("sha256", data).slice(0, 32);

/** A stored page is not the one that its parent names: a newer one has replaced it, or it was changed from outside. */
export class StalePage extends Error {}

/** The pages in the database, and those that have been checked. A digest names one content for good. */
export class PageStore {
  readonly cache = new LRUCache<string, Page>({ maxSize: CACHE_BYTES });
  readonly cipher: TallyCipher;
  readonly sql: Sql;
  /** Those that a limit or a `once` counts. */
  writesSinceLoad = 0;

  constructor(sql: Sql, cipher: TallyCipher) {
    this.sql = sql;
    this.cipher = cipher;
  }
}

/** One piece of work's view of the pages. It reads without waiting, notes what it lacked, and keeps what it loaded. */
export class PageReader {
  readonly #store: PageStore;
  readonly #held = new Map<string, Page>();
  /** By the address of a record: how many levels down a page was missing. */
  readonly #missing = new Map<string, number>();

  constructor(store: PageStore) {
    this.#store = store;
  }

  /** Whatever was read since the last `load` is then worthless. */
  get hasMissed(): boolean {
    return this.#missing.size > 0;
  }

  under(root: string | null): ReadSpans {
    return (name) => {
      if (root === null) return [];
      const address = shortHash(name);
      const found = this.#descend(root, address, (digest) => this.#find(digest));
      if (typeof found !== "number") return found;
      this.#missing.set(address, found);
      return [];
    };
  }

  async load(root: string | null): Promise<void> {
    const missing = [...this.#missing];
    this.#missing.clear();
    const paths = missing.flatMap(([address, depth]) =>
      Array.from({ length: LEVELS_PER_FETCH }, (_, deeper) => address.slice(0, depth + deeper)),
    );
    if (root === null || paths.length === 0) return;
    this.#store.writesSinceLoad = 0;
    // Raw, and so prepared: a decision waits for it.
    const rows = await ask(this.#store.sql<{ ciphertext: Buffer }[]>`
      select ciphertext from tally_pages where path = any(${[...new Set(paths)]}::text[])`);
    const fetched = new Map(rows.map(({ ciphertext }) => [shortHash(ciphertext), ciphertext]));
    const open = (digest: string) => this.#find(digest) ?? this.#open(digest, fetched.get(digest));
    for (const [address, depth] of missing) {
      const found = this.#descend(root, address, open);
      if (typeof found === "number" && found >= depth && found < depth + LEVELS_PER_FETCH) throw new StalePage();
    }
  }

  /** Runs the work until it has lacked nothing. */
  async settle<Result>(root: string | null, work: (read: ReadSpans) => Result): Promise<Result> {
    for (;;) {
      const result = work(this.under(root));
      if (!this.hasMissed) return result;
      await this.load(root);
    }
  }

  /** The pages that the changes give, by path, and the digest of the first. Nothing is stored. */
  async rewrite(root: string | null, { byToken }: Changes) {
    const records: [address: string, spans: readonly Span[]][] = [];
    const all = [...byToken];
    for (let start = 0; start < all.length; start += TOKENS_PER_TURN) {
      const some = all.slice(start, start + TOKENS_PER_TURN);
      const written = await this.settle(root, (read) => {
        const altered = some.flatMap(([token, changes]) => [...applyChanges(read, token, changes)]);
        // A new record joins others in a page, so that page is needed too.
        for (const [name] of altered) read(name);
        return altered;
      });
      for (const [name, spans] of written) records.push([shortHash(name), spans]);
      await nextTurn();
    }
    const pages = new Map<string, Buffer>();
    return { pages, root: records.length === 0 ? root : await this.#put("", root ?? undefined, records, pages) };
  }

  async #put(
    path: string,
    digest: string | undefined,
    records: readonly (readonly [string, readonly Span[]])[],
    pages: Map<string, Buffer>,
  ): Promise<string> {
    const old = digest === undefined ? { records: {} } : this.#find(digest);
    if (!old) throw new StalePage();
    const entries = "records" in old ? [...new Map([...Object.entries(old.records), ...records])] : records;
    if ("records" in old && entries.length <= RECORDS_PER_PAGE)
      return this.#keep(path, { records: Object.fromEntries(entries) }, pages);

    const groups = new Map<string, (typeof entries)[number][]>();
    for (const entry of entries) {
      const digit = entry[0].charAt(path.length);
      if (!groups.get(digit)?.push(entry)) groups.set(digit, [entry]);
    }
    const children = "children" in old ? { ...old.children } : {};
    for (const [digit, group] of groups) children[digit] = await this.#put(path + digit, children[digit], group, pages);
    if (entries.length > RECORDS_PER_PAGE) await nextTurn();
    return this.#keep(path, { children }, pages);
  }

  #keep(path: string, page: Page, pages: Map<string, Buffer>): string {
    const sealed = this.#store.cipher.sealPage(JSON.stringify(page));
    const digest = shortHash(sealed);
    pages.set(path, sealed);
    this.#store.cache.set(digest, page, { size: sealed.length });
    return digest;
  }

  /** The record, or else the depth of the first page that is not at hand. */
  #descend(root: string, address: string, find: (digest: string) => Page | undefined): readonly Span[] | number {
    let digest: string | undefined = root;
    for (let depth = 0; digest !== undefined; depth++) {
      const page = find(digest);
      if (!page) return depth;
      if ("records" in page) return page.records[address] ?? [];
      digest = page.children[address.charAt(depth)];
    }
    return [];
  }

  #find(digest: string): Page | undefined {
    const page = this.#held.get(digest) ?? this.#store.cache.get(digest);
    if (page) this.#held.set(digest, page);
    return page;
  }

  #open(digest: string, sealed: Buffer | undefined): Page | undefined {
    if (!sealed) return undefined;
    const page: Page = JSON.parse(this.#store.cipher.openPage(sealed));
    this.#store.cache.set(digest, page, { size: sealed.length });
    this.#held.set(digest, page);
    return page;
  }
}
