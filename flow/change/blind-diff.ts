import { appendLines } from "../content/edit-list.ts";
import type { Policy } from "../policy/policy.ts";
import { listDeclaredLists } from "./checked-tree.ts";
import { type Diff, type FilePatch, patched, patchedPath } from "./diff.ts";
import { isSame } from "./meaning.ts";
import type { Objection } from "./proposal-gate.ts";
import { type Files, listPath } from "./tree.ts";

// Whether a diff applies, or a list fits a column's type, would tell a proposer what is in the list. So for one who may
// not read a list, nothing here depends on its rows.

const listMarked = ({ patch }: FilePatch, mark: "+" | "-"): string[] =>
  patch.hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1)));

/** The paths of the lists that have a file, and that the proposer may not read. */
export type Unread = ReadonlySet<string>;

export function objectionToBlindDiff({ files }: Diff, unread: Unread): Objection | undefined {
  const isAddition = (file: FilePatch) => file.from && file.to && listMarked(file, "-").length === 0;
  const other = files.find((file) => unread.has(patchedPath(file)) && !isAddition(file));
  if (!other) return undefined;
  return {
    rule: "outside-surface",
    detail: `a proposer who may not read ${patchedPath(other)} can only add rows to it`,
  };
}

/** As `patched`, but the lines that are added to an unread list go at its end, whatever the diff expects around them. */
export function patchedBlindly(before: Files, diff: Diff, unread: Unread): Files {
  const isBlind = (file: FilePatch) => unread.has(patchedPath(file));
  const after = new Map(patched(before, { ...diff, files: diff.files.filter((file) => !isBlind(file)) }));
  for (const file of diff.files.filter(isBlind)) {
    const lines = listMarked(file, "+").map((line) => line.replace(/\r$/, ""));
    after.set(patchedPath(file), appendLines(after.get(patchedPath(file)) ?? "", lines));
  }
  return after;
}

export function objectionToBlindColumns(before: Policy, after: Policy, unread: Unread): Objection | undefined {
  const retyped = listDeclaredLists(after).find(
    ({ name, fields }) =>
      unread.has(listPath(name)) &&
      [...fields.values()].some(({ path, type }) => !isSame(type, before.sources.get(name)?.fields.get(path)?.type)),
  );
  if (!retyped) return undefined;
  const detail = `a proposer who may not read ${listPath(retyped.name)} cannot add a column to it, or change a column's type`;
  return { rule: "outside-surface", detail };
}
