import { coalesced } from "./coalesce.ts";
import type { Follower } from "./follower.ts";
import { LedgerError } from "./format/error.ts";
import { consistencySpans, inclusionSpans } from "./format/proof.ts";
import type { LogReader, StoredContent } from "./log.ts";
import type { Notary } from "./notary.ts";
import { readIndexes, readRange } from "./read-leaves.ts";
import { readStream } from "./read-stream.ts";
import { readStreamFrom } from "./read-stream-from.ts";
import { readTile } from "./read-tile.ts";
import { Replica, type ReplicaOptions } from "./replica.ts";
import type { Store } from "./store/store.ts";
import { readText } from "./store/texts.ts";
import { readContent, scanVault } from "./store/vault.ts";
import { openItem, type VaultRow } from "./store/vault-row.ts";
import { readContentInSlices } from "./store/vault-slices.ts";
import { scanWholeVault } from "./verify/whole-vault.ts";

export function createLogReader(follower: Follower, notary: Notary, standby?: ReplicaOptions): LogReader {
  const { store, tree, streams } = follower;
  const replica = standby && new Replica(store, tree, standby);
  // Anyone can cause these two, with a bad key or by asking for the checkpoint.
  const refresh = coalesced(() => follower.refresh());
  const checkpoint = coalesced(() => refresh().then(() => notary.checkpoint()));

  function mustReach(size: number): void {
    if (Number.isSafeInteger(size) && size >= 0 && size <= tree.head.size) return;
    throw new LedgerError("not-found", `The log has ${tree.head.size} events, and has never had ${size}.`);
  }

  function mustHold(index: number, size = tree.head.size): void {
    if (Number.isSafeInteger(index) && index >= 0 && index < size) return;
    throw new LedgerError("not-found", `There is no event ${index} among the log's first ${size}.`);
  }

  return {
    origin: notary.origin,
    get vkey() {
      return notary.vkey;
    },
    get head() {
      return tree.head;
    },
    get secret() {
      return store.secrets.current.secret;
    },
    get secrets() {
      return store.secrets.inUse;
    },
    refresh,
    subscribe: (listener) => follower.subscribe(listener),

    async *read(from, to) {
      mustReach(from);
      mustReach(to);
      const read = (source: Store, first: number, end: number) => readRange(source, tree, first, end);
      yield* replica ? replica.range(from, to, read) : read(store, from, to);
    },
    async leaves(indexes) {
      for (const index of indexes) mustHold(index);
      const read = (source: Store) => readIndexes(source, tree, indexes);
      if (!replica) return read(store);
      const last = indexes.reduce((one, other) => Math.max(one, other), 0);
      return replica.read(last + 1, read);
    },
    stream: (name, pace) => readStream(follower, name, undefined, undefined, pace),
    streamTail: (name, limit, before) => readStream(follower, name, limit, before),
    streamFrom: (name, from) => readStreamFrom(follower, name, from),
    openStreams: () => Array.from(streams.pinned, ([stream, { index, time }]) => ({ stream, index, time })),

    content: (refs, pace) => (pace ? readContentInSlices(store, refs, pace) : readContent(store, refs)),
    async *scanContent(from, to, options) {
      const end = Math.min(to, tree.head.size);
      const pages = options?.whole ? scanWholeVault(store, tree, from, end) : scanVault(store, from, end);
      for await (const rows of pages) yield rows.map(opened);
    },
    text: (digest) => readText(store, digest),

    checkpoint,
    signNote: (text) => notary.signNote(text),
    signWith: (signers) => notary.signWith(signers),

    async rootAt(size) {
      mustReach(size);
      return tree.rootAt(size);
    },
    async inclusionProof(index, size) {
      mustReach(size);
      mustHold(index, size);
      return tree.rootsOf(inclusionSpans(index, size));
    },
    async consistencyProof(from, to) {
      mustReach(from);
      mustReach(to);
      if (from > to) throw new LedgerError("not-found", `A log of ${from} events does not grow to ${to}.`);
      return tree.rootsOf(consistencySpans(from, to));
    },
    tile: (path) => readTile(store, tree, path),
  };
}

function opened(row: VaultRow): StoredContent {
  const openings = new Map([...row.items].map(([commitment, item]) => [commitment, openItem(row, commitment, item)]));
  return { at: row.first, count: row.count, openings };
}
