import { listPath } from "../../flow/change/tree.ts";
import { type Confidentiality, confidentialityOf, isWithin, join, type Label } from "../../flow/label.ts";
import type { Policy } from "../../flow/policy/policy.ts";
import type { Reader } from "../audit/index.ts";

/** The clearance that it takes to be shown these files: a list's own, and `internal` for the rest. */
export function levelOfFiles(paths: readonly string[], policies: readonly Policy[]): Confidentiality {
  const lists = policies
    .flatMap(({ sources }) => [...sources.values()])
    .filter(({ kind, name }) => kind === "list" && paths.includes(listPath(name)));
  return confidentialityOf(lists.reduce<Label>((label, { whole }) => join(label, whole), "trusted internal"));
}

export const isShownTo = (reader: Reader, system: string, level: Confidentiality): boolean =>
  isWithin(level, reader.clearance(system));
