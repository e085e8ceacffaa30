import { listDeclaredLists } from "../../flow/change/checked-tree.ts";
import { listPath } from "../../flow/change/tree.ts";
import { requirePolicy } from "../../flow/governance/state.ts";
import { type Confidentiality, confidentialityOf, isWithin, join, type Label } from "../../flow/label.ts";
import type { Policy } from "../../flow/policy/policy.ts";
import { createReader, type Reader } from "../audit/index.ts";
import type { Services } from "../core/index.ts";

/** The clearance that it takes to be shown these files: a list's own, and `internal` for the rest. */
export function levelOfFiles(paths: readonly string[], policies: readonly Policy[]): Confidentiality {
  const lists = policies
    .flatMap(({ sources }) => [...sources.values()])
    .filter(({ kind, name }) => kind === "list" && paths.includes(listPath(name)));
  return confidentialityOf(lists.reduce<Label>((label, { whole }) => join(label, whole), "trusted internal"));
}

export const isShownTo = (reader: Reader, system: string, level: Confidentiality): boolean =>
  isWithin(level, reader.clearance(system));

/** The paths of a system's lists that a principal may not read: all of them for a key without `audit`. */
export function listUnread(services: Services, principal: string, system: string): Set<string> {
  const { governance } = services.gate;
  const policy = requirePolicy(governance, system);
  const key = governance.keys.get(principal);
  const mayRead = (path: string) =>
    key
      ? key.rights.has("audit")
      : isShownTo(createReader(services, principal), system, levelOfFiles([path], [policy]));
  const paths = listDeclaredLists(policy).map(({ name }) => listPath(name));
  return new Set(paths.filter((path) => !mayRead(path)));
}
