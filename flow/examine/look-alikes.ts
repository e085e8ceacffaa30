import type { OriginName, Source } from "../policy/policy.ts";
import { elementType } from "../policy/term.ts";
import { foldText, isFreeText } from "../types/fold.ts";
import { keysIn, matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import { findIndex, type Indexing } from "./list-index.ts";
import { offeredKeys, type Reading, SELF_DELIMITING } from "./offered-keys.ts";
import { type Evidence, indexKeys } from "./trusted-set.ts";

/** An index of one column, and what to look up in it for a text. */
type Probe = readonly [Indexing<Set<string>>, (text: string) => Iterable<string>];

/** The ways to find a text in a list though it is spelled otherwise, or stands among other words as an account can. */
export function listProbes(source: Source, { field: path }: OriginName, type: ValueType, reading: Reading): Probe[] {
  const columns = [...source.fields.values()].filter((column) => path === undefined || column.path === path);
  return (isFreeText(type) ? columns : []).map((column): Probe => {
    const held = elementType(column.type);
    if (!isFreeText(held) && held.kind !== "Enum") {
      const read = (text: string) =>
        SELF_DELIMITING.has(held.kind) ? keysIn(held, text) : [matchKey(held, text) ?? ""];
      return [indexKeys(source, column.path, held, reading), (text) => [...read(text), ...read(foldText(text))]];
    }
    const folded: Probe[0] = {
      name: `folded ${column.path}`,
      start: () => new Set(),
      add(keys, row) {
        for (const key of offeredKeys({ kind: "Text" }, source, column, row, { groupedText: false }))
          keys.add(foldText(key));
      },
    };
    return [folded, (text) => [foldText(text)]];
  });
}

/** Whether a text that is in none of these lists may mean one of their rows all the same. */
export function resemblesRow({ scope, lists }: Evidence, sets: readonly OriginName[], type: ValueType, text: string) {
  return sets.some((set) => {
    const [source, rows] = [scope.policy.sources.get(set.source), lists.get(set.source)];
    if (!source || !rows) return false;
    return listProbes(source, set, type, scope.rules).some(([indexing, listKeys]) => {
      const keys = findIndex(rows, indexing);
      return [...listKeys(text)].some((key) => keys.has(key));
    });
  });
}
