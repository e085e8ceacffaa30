import { parseList } from "../../../flow/content/list.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import type { Governance, Tree } from "../../../flow/governance/state.ts";
import type { JsonObject } from "../../../flow/json.ts";
import type { LogReader } from "../../../ledger/log.ts";

/** The rows of a tree's lists. One that is declared and has no file is empty; one that was erased is absent. */
export async function loadLists(log: LogReader, governance: Governance, tree: Tree): Promise<Lists> {
  const { policy, lists: files } = tree.body;
  const texts = await log.content(files.map(({ content }) => content));
  const lists = new Map<string, readonly JsonObject[]>();
  for (const source of governance.policies.policy(policy).sources.values()) {
    if (source.kind !== "list") continue;
    const file = files.find(({ name }) => name === source.name);
    const text = file && texts.get(file.content.commitment)?.content;
    if (!file) lists.set(source.name, []);
    else if (typeof text === "string") lists.set(source.name, parseList(source, text));
  }
  return lists;
}
