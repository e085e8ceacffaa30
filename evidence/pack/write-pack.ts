import { createHash } from "node:crypto";
import { assumeEvent, type Event } from "../../flow/events/event.ts";
import { parseCheckpoint } from "../../ledger/format/checkpoint.ts";
import type { Leaf } from "../../ledger/format/leaf.ts";
import { parseNote } from "../../ledger/format/note.ts";
import { parseReceipt } from "../../ledger/format/receipt.ts";
import type { LogReader } from "../../ledger/log.ts";
import { type OutgoingFile, writeZip, zipEntryBytes } from "../archive/write-zip.ts";
import { anchorFiles } from "./anchor-files.ts";
import { contentLines } from "./content.ts";
import { isPackPath, type Manifest, PACK_FORMAT, PATHS, type Scope } from "./manifest.ts";
import { countPlanned, type Plan, planPack, readPlannedLeaves } from "./plan.ts";
import { writeReadme } from "./readme.ts";
import { treeGaps } from "./tree-gaps.ts";

/** Small enough to open in an editor. */
const EVENTS_PER_FILE = 50_000;

type Recorded = Event<"anchor.recorded">["body"];

/** Further files, made from the pack's events and listed in its manifest. */
export interface Attachment {
  /** Hears every event of the pack, in the log's order, as a verifier's `AttachmentCheck` will. */
  fold(event: Event): void;
  /** Asked for after the last event. */
  files(): AsyncIterable<OutgoingFile> | Iterable<OutgoingFile>;
}

export interface PackOrder {
  readonly scope: Scope;
  /** Signed, and no older than any event or anchor of the pack. */
  readonly checkpoint: string;
  readonly content: boolean;
  /** Sizes of earlier checkpoints that the pack must be shown to extend. */
  readonly since: readonly number[];
  /** Each anchor's first receipt that covers each of these events, oldest first. */
  receipts(anchored: Plan["anchored"]): Promise<readonly Recorded[]>;
  /** Asked for last, so that it holds even if the key is rotated while the pack is written. */
  keys(): Promise<{ trust: string; handovers: string[] }>;
  sign(text: string): Promise<string> | string;
  readonly attachment?: Attachment | undefined;
  progress?(done: number, total: number): void;
}

/** Streams a pack as a zip, holding one page of leaves at a time. */
export async function writePack(log: LogReader, order: PackOrder, sink: WritableStream<Uint8Array>): Promise<Manifest> {
  const { origin, size } = parseCheckpoint(parseNote(order.checkpoint).text);
  const manifest: Manifest = { format: PACK_FORMAT, origin, size, scope: order.scope, handovers: [], files: [] };
  async function* files(): AsyncGenerator<OutgoingFile> {
    for await (const file of contentsOf(log, order, size)) yield listedIn(manifest, file);
    const { trust, handovers } = await order.keys();
    yield listedIn(manifest, { path: PATHS.trust, chunks: [trust] });
    manifest.handovers = handovers;
    yield { path: PATHS.manifest, chunks: [await order.sign(`${JSON.stringify(manifest, null, 2)}\n`)] };
  }
  await writeZip(files(), sink);
  return manifest;
}

async function* contentsOf(log: LogReader, order: PackOrder, size: number): AsyncGenerator<OutgoingFile> {
  const { scope, attachment } = order;
  const plan = await planPack(log, scope, size);
  yield { path: PATHS.readme, chunks: [writeReadme(log.origin, scope)] };
  yield { path: PATHS.checkpoint, chunks: [order.checkpoint] };

  const policies = new Set<string>();
  const anchors: Recorded[] = [];
  let done = 0;
  yield* eventFiles(log, plan, (page) => {
    for (const event of page.map(assumeEvent)) {
      if (event.type === "tree.changed") policies.add(event.body.policy);
      if (event.type === "anchor.recorded") anchors.push(event.body);
      attachment?.fold(event);
    }
    done += page.length;
    order.progress?.(done, countPlanned(plan));
  });
  for (const digest of policies) yield { path: PATHS.policy(digest), chunks: [await log.text(digest)] };

  for (const recorded of await order.receipts(plan.anchored)) anchors.push(recorded);
  yield* receiptFiles(log, anchors);
  yield { path: PATHS.tree, chunks: treeGaps(log, plan, size, [...order.since, ...anchors.map((each) => each.size)]) };

  if (order.content) {
    const system = scope.kind === "period" ? scope.system : undefined;
    yield { path: PATHS.content, chunks: contentLines(log, plan, system), uncompressed: true };
  }
  for await (const file of attachment?.files() ?? []) {
    if (isPackPath(file.path)) throw new Error(`An attachment cannot take the path ${file.path}.`);
    yield file;
  }
}

async function* eventFiles(log: LogReader, plan: Plan, heard: (page: readonly Leaf[]) => void) {
  const pages = readPlannedLeaves(log, plan);
  let page = await pages.next();
  async function* oneFile(): AsyncGenerator<string> {
    for (let written = 0; !page.done && written < EVENTS_PER_FILE; page = await pages.next()) {
      heard(page.value);
      written += page.value.length;
      yield page.value.map(({ text }) => `${text}\n`).join("");
    }
  }
  while (!page.done) yield { path: PATHS.events(page.value[0]?.entry.index ?? 0), chunks: oneFile() };
}

async function* receiptFiles(log: LogReader, anchors: readonly Recorded[]): AsyncGenerator<OutgoingFile> {
  async function* lines(): AsyncGenerator<string> {
    for (const digest of new Set(anchors.map(({ receipt }) => receipt))) yield `${await log.text(digest)}\n`;
  }
  yield { path: PATHS.receipts, chunks: lines() };
  for (const [name, digest] of new Map(anchors.map(({ anchor, receipt }) => [anchor, receipt]))) {
    for (const [file, bytes] of Object.entries(anchorFiles(parseReceipt(await log.text(digest))))) {
      yield { path: PATHS.anchor(name, file), chunks: [bytes] };
    }
  }
}

/** The same file, which enters the manifest once its last byte has passed. */
function listedIn(manifest: Manifest, file: OutgoingFile): OutgoingFile {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    let bytes = 0;
    for await (const chunk of zipEntryBytes(file)) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
    }
    manifest.files.push({ path: file.path, bytes, sha256: hash.digest("hex") });
  }
  return { ...file, chunks: chunks() };
}
