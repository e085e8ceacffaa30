import { LRUCache } from "lru-cache";
import type { Case } from "../../../flow/cases/cases.ts";
import { assumeEvent, type Event, type EventType } from "../../../flow/events/event.ts";
import type { ContentRef } from "../../../flow/events/scalars.ts";
import { rootRunId, runOfStream } from "../../../flow/events/streams.ts";
import type { Belonging } from "../../../flow/governance/compliance.ts";
import { listCommitments } from "../../../flow/replay/commitments.ts";
import type { StoredContent } from "../../../ledger/log.ts";
import type { Services } from "../../core/index.ts";
import { listContentRefs } from "../../core/index.ts";
import { referencedEvents } from "../../worker/index.ts";
import { findRoot } from "../runs.ts";
import { findKind } from "./kinds.ts";
import { readTreeFiles, type TreeFile } from "./tree-files.ts";

/** One piece of content at one event. A value that was passed on or read is an item at each of those events. */
export interface Item extends ContentRef, Omit<Belonging, "event"> {
  readonly type: EventType;
  readonly time: string;
  readonly path?: string | undefined;
  /** Of a stored report, the index of its order. */
  readonly report?: number | undefined;
  /** The event that keeps it in force, for what the running system depends on. */
  readonly inForce?: number | undefined;
  /** Its own, and those of all that it is attached to. A hold on any of them keeps it. */
  readonly belongings: readonly Belonging[];
}

const REMEMBERED = 10_000;
const REMEMBERED_CASES = 20;
const END_OF_TIME = "9999";

/** What an order still owes goes when the order is finished, and no search, hold or purge bears on it. */
const isOwedList = ({ type, body }: Event, commitment: string) =>
  type === "erasure.ordered" && body.owed === commitment;

/** Works out what stored content belongs to, from the leaves. */
export class Items {
  readonly #services: Services;
  /** Read when first needed, since there is a manifest for every version of every tree. */
  #treeFiles: Promise<ReadonlyMap<string, TreeFile>> | undefined;
  readonly #systems = new LRUCache<string, string>({ max: REMEMBERED });
  readonly #attached = new LRUCache<number, Belonging[]>({ max: REMEMBERED });
  readonly #gathered = new LRUCache<number, Belonging[]>({ max: REMEMBERED_CASES });

  constructor(services: Services) {
    this.#services = services;
  }

  /** All that is left in these rows of the vault. */
  async inRows(rows: readonly StoredContent[]): Promise<Item[]> {
    const filled = rows.filter(({ openings }) => openings.size > 0);
    const indexes = filled.flatMap(({ at, count }) => Array.from({ length: count }, (_, offset) => at + offset));
    const events = (await this.#services.log.leaves(indexes)).map(assumeEvent);
    const items: Item[] = [];
    for (const { count, openings } of filled) {
      const written = events.splice(0, count);
      const unnamed = new Set(openings.keys());
      for (const event of written) {
        for (const commitment of listCommitments(event).filter((each) => openings.has(each))) {
          unnamed.delete(commitment);
          if (!isOwedList(event, commitment)) items.push(await this.at(event, commitment));
        }
      }
      // A file is named by a manifest and not by a leaf.
      const last = written.findLast(({ type }) => type === "tree.changed") ?? written.at(-1);
      if (last) for (const commitment of unnamed) items.push(await this.at(last, commitment));
    }
    return items;
  }

  /** All that is left of these events' own content. */
  async inEvents(events: readonly Event[]): Promise<Item[]> {
    const openings = await this.#services.log.content(listContentRefs(events));
    const items: Item[] = [];
    for (const event of events) {
      for (const commitment of listCommitments(event))
        if (openings.has(commitment) && !isOwedList(event, commitment)) items.push(await this.at(event, commitment));
    }
    return items;
  }

  async at(event: Event, commitment: string): Promise<Item> {
    const { index, type, time } = event;
    const file = runOfStream(event.stream) === undefined ? await this.#findFile(commitment) : undefined;
    const own = await this.#listBelongings(event, file);
    const [{ system, run, from, to }] = own;
    const [kind, { governance }, { log }] = [findKind(type), this.#services.gate, this.#services];
    const inCase = (await kind?.about?.(event, governance, log))?.case;
    const belongings = inCase ? own.concat(await this.#listGathered(inCase)) : own;
    const isInForce = kind?.isInForce?.(event, governance);
    const inForce = file?.to === null ? file.tree : isInForce ? index : undefined;
    const report = event.type === "report.made" ? event.body.report : undefined;
    return { at: index, commitment, type, time, system, run, from, to, path: file?.path, report, inForce, belongings };
  }

  async #findFile(commitment: string): Promise<TreeFile | undefined> {
    this.#treeFiles ??= readTreeFiles(this.#services);
    return (await this.#treeFiles).get(commitment);
  }

  /** The event's own comes first. */
  async #listBelongings(event: Event, file: TreeFile | undefined): Promise<[Belonging, ...Belonging[]]> {
    const { index, time, body } = event;
    const own = { event: index, from: time, to: time };
    const run = runOfStream(event.stream);
    if (run !== undefined)
      return [{ ...own, run: rootRunId(run), system: await this.#systemOf(rootRunId(run), event) }];
    if (file) return [{ event: index, system: file.system, from: file.from, to: file.to ?? END_OF_TIME }];

    const kind = findKind(event.type);
    const about = await kind?.about?.(event, this.#services.gate.governance, this.#services.log);
    const [system = null, ...others] = about?.systems ?? ("system" in body && body.system ? [body.system] : []);
    const first = {
      ...own,
      system,
      from: about?.from ?? time,
      to: about?.to === null ? END_OF_TIME : (about?.to ?? time),
    };
    const belongings: [Belonging, ...Belonging[]] = [first, ...others.map((other) => ({ ...first, system: other }))];
    for (const earlier of [...referencedEvents(event), ...(about?.events ?? [])].filter((each) => each < index)) {
      const theirs = await this.#listBelongingsAt(earlier);
      // A note that is written during a held period is of that period too, however old its event is.
      const systems = new Set(theirs.map((each) => each.system));
      belongings.push(...theirs, ...Array.from(systems, (each) => ({ ...own, system: each })));
    }
    return belongings;
  }

  async #listGathered({ opened, gathered }: Case): Promise<Belonging[]> {
    const known = this.#gathered.get(opened.index);
    if (known) return known;
    const belongings: Belonging[] = [];
    for (const event of (await this.#services.log.leaves([...gathered.keys()].sort((a, b) => a - b))).map(assumeEvent))
      belongings.push(...(await this.#listBelongingsAt(event.index, event)));
    this.#gathered.set(opened.index, belongings);
    return belongings;
  }

  async #listBelongingsAt(index: number, read?: Event): Promise<Belonging[]> {
    const known = this.#attached.get(index);
    if (known) return known;
    const [event] = read ? [read] : ((await this.#services.log.leaves([index])).map(assumeEvent) as [Event]);
    const manifest = event.type === "tree.changed" ? await this.#findFile(event.body.manifest) : undefined;
    const belongings = await this.#listBelongings(event, manifest);
    this.#attached.set(index, belongings);
    return belongings;
  }

  async #systemOf(root: string, event: Event): Promise<string> {
    const known = event.type === "run.opened" ? event.body.system : this.#systems.get(root);
    const system = known ?? (await findRoot(this.#services.log, root)).opened.body.system;
    this.#systems.set(root, system);
    return system;
  }
}
