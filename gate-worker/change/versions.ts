import { Refusal } from "../../flow/refusal.ts";
import { namesOf } from "../audit/queries/names.ts";
import { type Reader, reaches } from "../audit/queries/reader.ts";
import type { Named } from "../audit/queries/rows.ts";
import type { Services } from "../core/services.ts";
import { isShownTo, levelOfFiles } from "./level.ts";
import { readTree, type Snapshot, versionOf } from "../governance/tree/read-tree.ts";

export interface VersionRow {
  readonly system: string;
  readonly version: number;
  readonly time: string;
  readonly policy: string;
  readonly isInForce: boolean;
  readonly appliers: readonly Named[];
  readonly proposal: number | undefined;
  readonly restores: number | undefined;
}

/** Every version of every tree that the reader may see, newest first. */
export async function listVersions(services: Services, reader: Reader): Promise<VersionRow[]> {
  const nameOf = await namesOf(services, []);
  const systems = [...services.gate.governance.systems.values()].filter(({ name }) => reaches(reader, [name]));
  return systems.flatMap(({ trees }) =>
    trees.toReversed().map(({ index: version, time, actor, body }, place) => {
      const { system, policy, proposal, restores, signers = [actor] } = body;
      return {
        system,
        version,
        time,
        policy,
        proposal,
        restores,
        isInForce: place === 0,
        appliers: signers.map(nameOf),
      };
    }),
  );
}

/** A version, without the files above the reader's clearance. Those are named in `hidden`. */
export async function treeForReader(
  services: Services,
  reader: Reader,
  system: string,
  version?: number,
): Promise<Snapshot & { hidden: string[] }> {
  const { governance } = services.gate;
  if (!reaches(reader, [system])) throw new Refusal("not-found", `There is no system named "${system}".`);
  const snapshot = await readTree(services, versionOf(governance, system, version));
  const policy = governance.policies.policy(snapshot.tree.body.policy);
  const hidden = [...snapshot.manifest.keys()].filter(
    (path) => snapshot.files.has(path) && !isShownTo(reader, system, levelOfFiles([path], [policy])),
  );
  return { ...snapshot, files: new Map([...snapshot.files].filter(([path]) => !hidden.includes(path))), hidden };
}
