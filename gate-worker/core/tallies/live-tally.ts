import type { Event } from "../../../flow/events/event.ts";
import type { Counter, Draw } from "../../../flow/examine/draws.ts";
import type { Tally } from "../../../flow/examine/tally.ts";
import { LedgerError } from "../../../ledger/format/error.ts";
import { isFailure } from "./changes.ts";
import { PageReader } from "./pages.ts";
import { findLatest, sumSpans } from "./spans.ts";
import type { Tallies } from "./tallies.ts";

/** A counter's page was not in memory. The write is decided again once it has been loaded. */
export class NotLoaded extends Error {}

/** More than the levels of any counter's tree, with room for other instances' saves in between. */
const MOST_LOADS = 32;

/** After a page had to be loaded. So at most one write in so many takes a second attempt for want of a rehearsal. */
const WRITES_TO_REHEARSE = 256;

const recounting = () =>
  new LedgerError("unavailable", "What the limits have counted is being read from the log again. Try again shortly.");

/** One write's view of the tallies at the head, over all its attempts. */
export class LiveTally implements Tally {
  readonly #tallies: Tallies;
  /** Most writes count nothing, and so need neither. */
  #pages: PageReader | undefined;
  #hashedKeys: Map<string, string> | undefined;

  constructor(tallies: Tallies) {
    this.#tallies = tallies;
  }

  sum(counter: Counter, after: number): bigint {
    const token = this.#tokenFor(counter);
    return this.#sumCommitted(token, after) + this.#tallies.pending.sum(token, after);
  }

  latest(counter: Counter, after: number): number | undefined {
    const { recent, pending } = this.#tallies;
    const [token, read] = [this.#tokenFor(counter), this.#readSaved()];
    const changes = [...recent.list(token), ...pending.list(token)];
    const failed = new Set(changes.filter(isFailure).map(({ call }) => call));
    const unsaved = changes.findLast(({ call, time }) => time > after && !failed.has(call));
    return unsaved?.call ?? findLatest(read, token, after, failed);
  }

  /** Whether to rehearse this write. While every page is found in memory, that would only do the work twice. */
  mayLackPages(): boolean {
    const { pages } = this.#tallies;
    pages.writesSinceLoad += 1;
    return pages.writesSinceLoad <= WRITES_TO_REHEARSE;
  }

  /** Answers from the saved pages alone. Asking it only finds out which of them to load. */
  get rehearsal(): Tally {
    const read = this.#reader.under(this.#tallies.saved.page);
    return {
      sum: (counter, after) => sumSpans(read, this.#tokenFor(counter), after),
      latest: (counter, after) => findLatest(read, this.#tokenFor(counter), after, new Set()),
    };
  }

  /** No answer may be used until this has passed. */
  requireLoaded(): void {
    if (this.#pages?.hasMissed) throw new NotLoaded();
  }

  load(): Promise<void> | undefined {
    return this.#pages?.hasMissed ? this.#tallies.load(this.#reader) : undefined;
  }

  seal(time: string, draws: readonly Draw[]): string {
    const drawn = draws.map(({ counter, units }) => ({ token: this.#tokenFor(counter), units }));
    return this.#tallies.cipher.sealDraws({ time: Date.parse(time), draws: drawn });
  }

  /** What these sealed draws have added to a counter. */
  sumSealed(sealed: readonly string[], counter: Counter, after: number): bigint {
    const { cipher } = this.#tallies;
    const token = cipher.tokenFor(counter);
    return sealed
      .map((one) => cipher.openDraws(one))
      .flatMap(({ time, draws }) => (time > after ? draws : []))
      .reduce((sum, draw) => (draw.token === token ? sum + draw.units : sum), 0n);
  }

  take(event: Event): void {
    this.#tallies.pending.take(this.#tallies.cipher, event);
  }

  /** Forgets the events from this one on, which will not be committed. */
  undo(from: number): void {
    this.#tallies.pending = this.#tallies.pending.slice(0, from);
  }

  /** For a page: the committed sums of these tokens, all as of one moment. */
  async readSums(tokens: readonly string[], after: number): Promise<bigint[]> {
    for (let loads = 0; loads < MOST_LOADS; loads++) {
      const sums = tokens.map((token) => this.#sumCommitted(token, after));
      if (!this.#reader.hasMissed) return sums;
      await this.load();
    }
    throw recounting();
  }

  get #reader(): PageReader {
    this.#pages ??= new PageReader(this.#tallies.pages);
    return this.#pages;
  }

  /** A key is content, so its hash is remembered for one write only. */
  #tokenFor({ key, series }: Counter): string {
    const { cipher } = this.#tallies;
    this.#hashedKeys ??= new Map();
    const hashed = this.#hashedKeys.get(key) ?? cipher.hashKey(key);
    this.#hashedKeys.set(key, hashed);
    return hashed + cipher.hashSeries(series);
  }

  #sumCommitted(token: string, after: number): bigint {
    return sumSpans(this.#readSaved(), token, after) + this.#tallies.recent.sum(token, after);
  }

  #readSaved() {
    if (!this.#tallies.isAtHead()) throw recounting();
    return this.#reader.under(this.#tallies.saved.page);
  }
}
