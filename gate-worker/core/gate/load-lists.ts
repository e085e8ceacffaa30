import { parseList } from "../../../flow/content/list.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import type { Governance, Tree } from "../../../flow/governance/state.ts";
import type { JsonObject } from "../../../flow/json.ts";
import type { Source } from "../../../flow/policy/policy.ts";
import { isRefusal, Refusal } from "../../../flow/refusal.ts";
import type { LogReader } from "../../../ledger/log.ts";

/** Nothing, where an update has made the examiner refuse a list that it once accepted. */
export function parseStoredList(source: Source, text: string): readonly JsonObject[] | undefined {
  try {
    return parseList(source, text);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** The parser's own message quotes a cell, which an agent may not be cleared for. */
function requireRows(source: Source, text: string): readonly JsonObject[] {
  const rows = parseStoredList(source, text);
  if (rows) return rows;
  throw new Refusal(
    "conflict",
    `The list ${source.name} was accepted once, but the installed version of Flowledger and its libraries refuses it.`,
  );
}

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
    else if (typeof text === "string") lists.set(source.name, requireRows(source, text));
  }
  return lists;
}
