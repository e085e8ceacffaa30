import type { CheckedTree } from "../../flow/change/checked-tree.ts";
import { listPath } from "../../flow/change/tree.ts";
import { editList, isResultOfEdit, type ListEdit, writeHeader } from "../../flow/content/edit-list.ts";
import type { Rows } from "../../flow/content/list.ts";
import { type Governance, requirePolicy } from "../../flow/governance/state.ts";
import type { Source } from "../../flow/policy/policy.ts";
import { Refusal } from "../../flow/refusal.ts";
import { Mutex } from "../../ledger/mutex.ts";
import { kept, parseListOnce, type Services } from "../core/index.ts";
import { checkTreeInTurns, readListFile, readTree, requireVersion, type Snapshot } from "../governance/index.ts";

export interface NamedList {
  readonly system: string;
  readonly list: string;
}

/** A list as it is in force, and the rows that a file wants it to have. */
export interface Loading {
  readonly base: Snapshot;
  readonly before: CheckedTree;
  readonly source: Source;
  readonly wanted: Rows;
}

export function requireList(governance: Governance, { system, list }: NamedList, at?: number): Source {
  const source = requirePolicy(governance, system, at).sources.get(list);
  if (source?.kind !== "list") throw new Refusal("not-found", `The policy of "${system}" has no list "${list}".`);
  return source;
}

const loadsOf = kept(() => new Mutex());

/** One at a time, so that two loads do not start from one version, and only one file is in memory as rows. */
export function loadFile<Result>(
  services: Services,
  named: NamedList,
  bytes: Uint8Array,
  work: (loading: Loading) => Promise<Result>,
): Promise<Result> {
  return loadsOf(services).run(async () => {
    const { gate, log } = services;
    await log.refresh();
    const source = requireList(gate.governance, named);
    const base = await readTree(services, requireVersion(gate.governance, named.system));
    const wanted = await parseListOnce(log, source, await readListFile(source, bytes));
    return work({ base, before: await checkTreeInTurns(services, base.files), source, wanted });
  });
}

/** The tree with one list's file edited. */
export async function checkEdited(services: Services, { files, lists }: CheckedTree, source: Source, edit: ListEdit) {
  const path = listPath(source.name);
  const text = editList(source, files.get(path) ?? writeHeader(source), edit);
  const after = await checkTreeInTurns(services, new Map(files).set(path, text));
  if (!isResultOfEdit(source, lists.get(source.name) ?? [], edit, after.lists.get(source.name) ?? [])) {
    throw new Refusal(
      "invalid",
      `The list ${source.name} would be read back with other rows than these. Look for a cell with a line like its header.`,
    );
  }
  return after;
}

export const isEmptyEdit = ({ added, removed }: ListEdit): boolean => added.length === 0 && removed.size === 0;
