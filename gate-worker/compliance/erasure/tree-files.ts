import { z } from "zod";
import { listPath } from "../../../flow/change/tree.ts";
import { contentRef } from "../../../flow/events/scalars.ts";
import type { Services } from "../../core/index.ts";

/** A file of a governed tree, or its manifest. Several versions of the tree can share one. */
export interface TreeFile {
  readonly system: string;
  /** Absent for the manifest, without which nobody could tell which files are in force. */
  readonly path: string | undefined;
  /** The newest version that has it. */
  readonly tree: number;
  readonly from: string;
  /** When that version was replaced. Null while it is in force. */
  readonly to: string | null;
}

const manifestSchema = z.record(z.string(), contentRef);

/** By commitment. */
export async function readTreeFiles({ gate, log }: Services): Promise<Map<string, TreeFile>> {
  const files = new Map<string, TreeFile>();
  for (const { name: system, trees } of [...gate.governance.systems.values()]) {
    const versions = [...trees];
    const manifests = await log.content(versions.map(({ index, body }) => ({ at: index, commitment: body.manifest })));
    for (const [at, { index, time, body }] of versions.entries()) {
      const refs = {
        ...Object.fromEntries(body.lists.map(({ name, content }) => [listPath(name), content])),
        ...manifestSchema.parse(manifests.get(body.manifest)?.content ?? {}),
      };
      for (const [path, { commitment }] of [
        ...Object.entries(refs),
        [undefined, { commitment: body.manifest }] as const,
      ]) {
        const from = files.get(commitment)?.from ?? time;
        files.set(commitment, { system, path, tree: index, from, to: versions[at + 1]?.time ?? null });
      }
    }
  }
  return files;
}
