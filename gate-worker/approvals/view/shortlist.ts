import { isSame } from "../../../flow/change/meaning.ts";
import type { Rows } from "../../../flow/content/list.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import { indexKeys } from "../../../flow/examine/trusted-set.ts";
import { elementsAs } from "../../../flow/examine/typed-facts.ts";
import { type Governance, requireSystem, requireTree, type Tree } from "../../../flow/governance/state.ts";
import type { JsonObject } from "../../../flow/json.ts";
import type { Policy } from "../../../flow/policy/policy.ts";
import { elementType } from "../../../flow/policy/term.ts";
import { matchKey } from "../../../flow/types/match.ts";
import { forEachInTurns } from "../../core/index.ts";
import type { FrozenCall } from "./frozen-call.ts";
import { createSieve } from "./nearest.ts";
import { listTrustedSets } from "./trusted-values.ts";

export const ELEMENTS_COMPARED = 20;
/** Up to this many rows are all compared in full. */
const FEW_ROWS = 1000;

const describeLists = ({ sources }: Policy) =>
  [...sources.values()].flatMap(({ kind, name, fields }) => (kind === "list" ? [name, ...fields.values()] : []));

/** The latest version that a request has outlived, so that a signer calls back the number that is on file now. */
export function findShownTree(governance: Governance, { opened, policy }: FrozenCall): Tree {
  const { system } = opened.body;
  const outlived = requireSystem(governance, system).trees.findLast(
    ({ body }) =>
      body.keepsRequests?.includes(opened.index) &&
      isSame(describeLists(governance.policies.policy(body.policy)), describeLists(policy)),
  );
  return outlived ?? requireTree(governance, system, opened.index);
}

/** The lists, with each long one cut down to the rows that could be shown beside one of the call's values. */
export async function shortlist(call: FrozenCall, lists: Lists, named: ReadonlySet<JsonObject>): Promise<Lists> {
  const pieces = call.arguments.flatMap((argument) => argument.pieces);
  async function cutDown(name: string, rows: Rows): Promise<Rows> {
    const source = call.policy.sources.get(name);
    if (!source || rows.length <= FEW_ROWS) return rows;
    const tests = pieces.flatMap(({ target, content }) => {
      const type = elementType(target.type);
      const keys = elementsAs(target.type, content)
        .slice(0, ELEMENTS_COMPARED)
        .map((element) => matchKey(type, element) ?? "");
      const sets = listTrustedSets(call, target).filter((set) => set.source === name);
      return sets.map(({ field }) => {
        const { start, add } = indexKeys(source, field, type, { groupedText: false });
        const sieves = keys.map((key) => createSieve(type, key));
        return (row: JsonObject) => {
          const offered = start();
          add(offered, row);
          return [...offered].some((key) => sieves.some((passes) => passes(key)));
        };
      });
    });
    const kept: JsonObject[] = [];
    await forEachInTurns(rows, (row) => {
      if (named.has(row) || tests.some((test) => test(row))) kept.push(row);
    });
    return kept;
  }
  const short = new Map<string, Rows>();
  for (const [name, rows] of lists) short.set(name, await cutDown(name, rows));
  return short;
}
