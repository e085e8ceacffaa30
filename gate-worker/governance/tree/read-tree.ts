import { LRUCache } from "lru-cache";
import { type Files, listPath, POLICY_PATH } from "../../../flow/change/tree.ts";
import type { ContentRef } from "../../../flow/events/scalars.ts";
import { isContentLost } from "../../../flow/governance/recovery.ts";
import { type Governance, requireSystem, requireTree, type Tree } from "../../../flow/governance/state.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { keptUntilErasure, type Services } from "../../core/index.ts";
import type { Manifest } from "./put-tree.ts";

/** One version of a governed tree, as far as it can still be read. */
export interface Snapshot {
  readonly tree: Tree;
  readonly files: Files;
  readonly manifest: Manifest;
  /** What cannot be read, and of that, what a recovery lost. */
  readonly erased: readonly string[];
  readonly lost: readonly string[];
}

/** By default the one in force. */
export function requireVersion(governance: Governance, system: string, version?: number): Tree {
  const tree =
    version === undefined
      ? requireTree(governance, system)
      : requireSystem(governance, system).trees.find(({ index }) => index === version);
  if (!tree) throw new Refusal("not-found", `The governed tree of "${system}" has no version ${version}.`);
  return tree;
}

/** A version with a long list takes a second to decrypt and check, even for the prompts that were stored with it. */
const LARGE_TREE = 2 ** 20;
const largeSnapshots = keptUntilErasure(() => new LRUCache<number, Snapshot>({ maxSize: LIMITS.listBytes }));

export async function readTree(services: Services, tree: Tree): Promise<Snapshot> {
  const snapshots = largeSnapshots(services);
  const snapshot = snapshots.get(tree.index) ?? (await readFromVault(services, tree));
  const size = [...snapshot.files.values()].reduce((sum, text) => sum + text.length, 0);
  if (size >= LARGE_TREE) snapshots.set(tree.index, snapshot, { size });
  return snapshot;
}

async function readFromVault({ log, gate }: Services, tree: Tree): Promise<Snapshot> {
  const { index: at, body } = tree;
  const listing = (await log.content([{ at, commitment: body.manifest }])).get(body.manifest)?.content;
  // The leaf names the lists itself, so they outlive an erased manifest.
  const manifest = new Map([
    ...Object.entries((listing ?? {}) as Record<string, ContentRef>),
    ...body.lists.map(({ name, content }) => [listPath(name), content] as const),
  ]);
  const texts = await log.content([...manifest.values()]);
  const files = new Map([[POLICY_PATH, gate.governance.policies.text(body.policy)]]);
  const erased = listing === undefined ? ["the names of its prompts, skills and agents"] : [];
  for (const [path, { commitment }] of manifest) {
    const text = texts.get(commitment)?.content;
    if (typeof text === "string") files.set(path, text);
    else erased.push(path);
  }
  const lost = erased.filter((path) => isContentLost(gate.governance, manifest.get(path)?.at ?? at));
  return { tree, files, manifest, erased, lost };
}

/** The stored files of these versions that a new one can point to: those that it leaves as they are, erased or not. */
export function keptFrom(files: Files, base: Snapshot, restored?: Snapshot): Manifest {
  const same = ({ manifest, files: texts }: Snapshot) =>
    [...manifest].filter(([path]) => texts.get(path) === files.get(path));
  const fromRestored = restored ? same(restored).filter(([path]) => files.has(path)) : [];
  return new Map([...fromRestored, ...same(base)]);
}
