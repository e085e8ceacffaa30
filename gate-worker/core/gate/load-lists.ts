import type { Rows } from "../../../flow/content/list.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import { indexLists } from "../../../flow/examine/index-lists.ts";
import type { Governance, Tree } from "../../../flow/governance/state.ts";
import type { Source } from "../../../flow/policy/policy.ts";
import { isRefusal, Refusal } from "../../../flow/refusal.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { forEachInTurns } from "../in-turns.ts";
import { createPace } from "./load-lanes.ts";
import { parseListOnce } from "./parsed-lists.ts";

/** An update may make the examiner refuse a list that it once accepted. Its own message quotes a cell, so it is not told. */
const readStored = (log: LogReader, source: Source, text: string, at: number): Promise<Rows> =>
  parseListOnce(log, source, text, at).catch((error) => {
    if (!isRefusal(error)) throw error;
    throw new Refusal(
      "conflict",
      `The list ${source.name} was accepted once, but the installed version of Flowledger and its libraries refuses it.`,
    );
  });

/** The rows of a tree's lists, indexed. One that is declared and has no file is empty; one that was erased is absent. */
export async function loadLists(log: LogReader, governance: Governance, tree: Tree): Promise<Lists> {
  const { policy, lists: files } = tree.body;
  const texts = await log.content(
    files.map(({ content }) => content),
    createPace(),
  );
  const lists = new Map<string, Rows>();
  for (const source of governance.policies.policy(policy).sources.values()) {
    if (source.kind !== "list") continue;
    const file = files.find(({ name }) => name === source.name);
    const text = file && texts.get(file.content.commitment)?.content;
    if (!file) lists.set(source.name, []);
    else if (typeof text === "string") lists.set(source.name, await readStored(log, source, text, file.content.at));
  }
  await forEachInTurns(indexLists(governance.policies.policy(policy), governance.rules, lists));
  return lists;
}
