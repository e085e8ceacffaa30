import { Refusal } from "../../flow/refusal.ts";
import type { Named } from "../audit/index.ts";
import { loadNamer, type Reader, reaches } from "../audit/index.ts";
import type { Services } from "../core/index.ts";
import { readTree, requireVersion, type Snapshot } from "../governance/index.ts";
import { isShownTo, levelOfFiles } from "./level.ts";

export interface VersionRow {
  readonly system: string;
  readonly version: number;
  readonly time: string;
  readonly policy: string;
  readonly isInForce: boolean;
  readonly appliers: readonly Named[];
  readonly proposal: number | undefined;
  readonly restores: number | undefined;
  /** The list that a feed loaded, with no signature. */
  readonly fed: string | undefined;
}

/** Every version of every tree that the reader may see, newest first. */
export async function listVersions(services: Services, reader: Reader): Promise<VersionRow[]> {
  const nameOf = await loadNamer(services, []);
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
        fed: body.feed?.list,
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
  const snapshot = await readTree(services, requireVersion(governance, system, version));
  const policy = governance.policies.policy(snapshot.tree.body.policy);
  const hidden = [...snapshot.manifest.keys()].filter(
    (path) => snapshot.files.has(path) && !isShownTo(reader, system, levelOfFiles([path], [policy])),
  );
  return { ...snapshot, files: new Map([...snapshot.files].filter(([path]) => !hidden.includes(path))), hidden };
}
