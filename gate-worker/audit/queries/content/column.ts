import { LRUCache } from "lru-cache";
import { assumeEvent, type Event } from "../../../../flow/events/event.ts";
import { CONFIDENTIALITIES } from "../../../../flow/label.ts";
import { Mutex } from "../../../../ledger/mutex.ts";
import { isErasure, type Services } from "../../../core/index.ts";
import {
  Bitmap,
  findErased,
  findFollowers,
  listPaymentSlots,
  listPeriods,
  openStoredPayments,
  type PaymentColumn,
  readOwnContent,
  readSlot,
} from "../../../worker/index.ts";
import { clearedAmong } from "../cleared.ts";
import type { Scope } from "../scope.ts";
import { Block, type Entry } from "./block.ts";
import { type Compare, Orders } from "./orders.ts";

const PAGE_CALLS = 256;
/** So many are read from the vault at once. More wait for their turn, so that two large questions do not read the same. */
const FEW_CALLS = 2048;
/** So many new calls are sooner read from the vault than their period's rows are read again. */
const VERY_FEW_CALLS = 32;
/** Of the periods that were last used. A value takes about 150 bytes. */
const MOST_KEPT_VALUES = 500_000;

/** The values of some calls, as far as one reader is cleared for them. */
export interface Readable<Value> {
  /** The calls with a value that is above the reader's clearance, and those with one that is erased or lost. */
  readonly hidden: Bitmap;
  readonly erased: Bitmap;
  /** In no particular order. With `among`, only those of these calls. */
  forEach(visit: (entry: Entry<Value>) => void, among?: Bitmap): void;
  /** An order is remembered by its name, and only as much of it as is used is looked at. */
  inOrder(name: string, compare: Compare<Value>): Iterable<Entry<Value>>;
}

/** One kind of value, for the periods that were last asked about. It comes from the worker's rows, or else from the vault. */
export class Column<Value> {
  readonly #services: Services;
  readonly #name: PaymentColumn;
  readonly #parse: (text: string) => Value;
  readonly #turns = new Mutex();
  readonly #kept = new LRUCache<number, Block<Value>>({
    maxSize: MOST_KEPT_VALUES,
    sizeCalculation: ({ entries }) => entries.length + 1,
  });
  /** The blocks of each question under way, which the cache may have let go. */
  readonly #inUse = new Set<readonly Block<Value>[]>();
  #orders = new Orders<Value>();
  #erasures = 0;
  #isFilling = false;

  constructor(services: Services, name: PaymentColumn, parse: (text: string) => Value) {
    [this.#services, this.#name, this.#parse] = [services, name, parse];
    services.log.subscribe((leaves) => {
      const erasures = leaves.filter(({ entry }) => isErasure(entry));
      if (erasures.length > 0) this.#forget(findErased(erasures.map(assumeEvent)));
    });
  }

  /** Takes from the vault what the worker's rows lack of these calls, however long that takes. */
  async read(scope: Scope, rows: Bitmap): Promise<Readable<Value>> {
    const calls = rows.and(scope.index.term("has", this.#name));
    return this.#show(scope, calls, await this.#load(calls, Number.POSITIVE_INFINITY));
  }

  /** The same, but very many, as while the worker is far behind, are read in the background and are `pending` until then. */
  async readSoon(scope: Scope, rows: Bitmap): Promise<Readable<Value> & { shown: Bitmap; pending: number }> {
    const calls = rows.and(scope.index.term("has", this.#name));
    const blocks = await this.#load(calls, FEW_CALLS);
    const pending = findUnread(calls, blocks);
    if (!pending.isEmpty && !this.#isFilling) {
      this.#isFilling = true;
      this.#load(calls, Number.POSITIVE_INFINITY)
        .catch((error) => this.#services.logger.warn({ err: error }, "Reading content for totals was cut short"))
        .finally(() => (this.#isFilling = false));
    }
    const read = calls.without(pending);
    const readable = this.#show(scope, read, blocks);
    return { ...readable, shown: read.without(readable.hidden), pending: pending.count() };
  }

  #show(scope: Scope, calls: Bitmap, blocks: readonly Block<Value>[]): Readable<Value> {
    const levels = CONFIDENTIALITIES.map((level, place) => {
      const among = (kind: "held" | "gone") =>
        calls.and(Bitmap.union(blocks.flatMap((block) => block[kind][place] ?? [])));
      const asked = among("held");
      const cleared = clearedAmong(scope, [[level, asked]]);
      return { cleared, hidden: asked.without(cleared), erased: cleared.and(among("gone")) };
    });
    const [cleared, hidden] = [levels.map((one) => one.cleared), Bitmap.union(levels.map((one) => one.hidden))];
    const orders = this.#orders;
    return {
      hidden,
      erased: Bitmap.union(levels.map((one) => one.erased)).without(hidden),
      forEach(visit, among) {
        const wanted = among ? cleared.map((one) => one.and(among)) : cleared;
        for (const block of blocks) block.forEach(wanted, visit);
      },
      *inOrder(name, compare) {
        for (const entry of orders.sort(name, blocks, compare)) if (cleared[entry.level]?.has(entry.call)) yield entry;
      },
    };
  }

  /** The blocks of these calls. If more than `most` would have to come from the vault, those stay unread. */
  async #load(calls: Bitmap, most: number): Promise<readonly Block<Value>[]> {
    for (;;) {
      const blocks = listPeriods(calls).map((period) => this.#kept.get(period) ?? new Block(period, this.#parse));
      this.#inUse.add(blocks);
      try {
        await this.#takeStored(calls, blocks);
        const unread = findUnread(calls, blocks).count();
        if (unread <= FEW_CALLS) await this.#takeFromVault(calls, blocks);
        else if (unread <= most) await this.#turns.run(() => this.#takeFromVault(calls, blocks));
      } finally {
        this.#inUse.delete(blocks);
      }
      if (!blocks.some(({ isForgotten }) => isForgotten)) return blocks;
    }
  }

  #keep(block: Block<Value>): void {
    if (block.isForgotten) return;
    // The cache weighs a value only when it is new.
    this.#kept.delete(block.period);
    this.#kept.set(block.period, block);
  }

  async #takeStored(calls: Bitmap, blocks: readonly Block<Value>[]): Promise<void> {
    const unread = findUnread(calls, blocks);
    const lacking = blocks.filter(
      (block) => unread.count(block.first, block.until) > (block.read.isEmpty ? 0 : VERY_FEW_CALLS),
    );
    if (lacking.length === 0) return;
    // An erasure that comes from here on makes the block forgotten.
    const readPeriod = await openStoredPayments(this.#services, this.#name);
    for (const block of lacking) {
      block.add(await readPeriod(block.period));
      this.#keep(block);
    }
  }

  async #takeFromVault(calls: Bitmap, blocks: readonly Block<Value>[]): Promise<void> {
    const unread = findUnread(calls, blocks);
    for (const block of unread.isEmpty ? [] : blocks) {
      const own = Array.from(unread.between(block.first, block.until));
      while (own.length > 0 && !block.isForgotten) {
        const [page, erasures] = [own.slice(0, PAGE_CALLS), this.#erasures];
        const entries = await this.#readPage(page);
        // It may be of an outcome in a later period, which the block did not know of yet.
        if (erasures !== this.#erasures) continue;
        block.add(entries, own.splice(0, PAGE_CALLS));
        this.#keep(block);
      }
    }
  }

  async #readPage(calls: readonly number[]) {
    const services = this.#services;
    const { log, gate } = services;
    const events: readonly Event[] =
      this.#name === "outcome-reference"
        ? calls.flatMap(await findFollowers(services, calls, ["call.finished"], log.head.size))
        : (await log.leaves(calls)).map(assumeEvent);
    const slots = events
      .flatMap((event) => listPaymentSlots(gate.governance, event))
      .filter(({ column }) => column === this.#name);
    const contentAt = await readOwnContent(log, slots);
    return slots.map((slot) => readSlot(slot, contentAt(slot.at).get(slot.commitment)));
  }

  /** What is left of the periods that have lost content is read again when it is next asked for. */
  #forget(erased: Bitmap): void {
    this.#erasures++;
    this.#orders = new Orders();
    for (const block of [...this.#kept.values(), ...[...this.#inUse].flat()]) {
      if (!block.holdsAny(erased)) continue;
      block.isForgotten = true;
      this.#kept.delete(block.period);
    }
  }
}

const findUnread = <Value>(calls: Bitmap, blocks: readonly Block<Value>[]): Bitmap =>
  calls.without(Bitmap.union(blocks.map(({ read }) => read)));
