import { type CheckedTree, checkPolicy, listDeclaredLists } from "../../../flow/change/checked-tree.ts";
import { type Files, listPath } from "../../../flow/change/tree.ts";
import type { Rows } from "../../../flow/content/list.ts";
import { parseListOnce, type Services } from "../../core/index.ts";

/** As `checkTree`, for a running server: a long list is parsed once, and holds up nothing else. */
export async function checkTreeInTurns({ log, gate }: Services, files: Files): Promise<CheckedTree> {
  const checked = checkPolicy(files, gate.governance.policies);
  const lists = new Map<string, Rows>();
  for (const source of listDeclaredLists(checked.policy)) {
    const text = files.get(listPath(source.name));
    lists.set(source.name, text === undefined ? [] : await parseListOnce(log, source, text));
  }
  return { ...checked, lists };
}
