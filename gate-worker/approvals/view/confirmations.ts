import type { Lists } from "../../../flow/examine/content.ts";
import { getField, type JsonObject } from "../../../flow/json.ts";
import type { Label } from "../../../flow/label.ts";
import type { ApproveRule, Policy } from "../../../flow/policy/policy.ts";
import { shownText } from "./shown-text.ts";

/** Columns of a trusted list to show beside a confirmation. Nothing in it comes from the run. */
export interface Contacts {
  readonly list: string;
  readonly label: Label;
  readonly columns: readonly string[];
  /** The set of a failed relation that speaks against whom the call names. Its closest row then picks `likely`. */
  readonly disputedBy: string | undefined;
  /** The rows that the call resembles or its sources name. */
  readonly likely: readonly (readonly string[])[];
  readonly others: readonly (readonly string[])[];
  readonly total: number;
}

export interface Confirmation {
  readonly rule: number;
  readonly place: number;
  readonly text: string;
  readonly contacts: readonly Contacts[];
}

const MOST_LIKELY = 3;
const MOST_OTHERS = 2000;

export function listConfirmations(
  policy: Policy,
  rule: ApproveRule,
  lists: Lists,
  likely: ReadonlySet<JsonObject>,
  disputedBy: string | undefined,
): Confirmation[] {
  return rule.confirmations.map(({ text, showing }, place) => {
    const contacts = [...new Set(showing.map(({ source }) => source))].flatMap((list): Contacts[] => {
      const source = policy.sources.get(list);
      if (!source) return [];
      const columns = showing
        .filter((shown) => shown.source === list)
        .flatMap(({ field }) => field ?? [...source.fields.keys()]);
      const cellsOf = (row: JsonObject) => columns.map((column) => shownText(getField(row, column) ?? ""));
      const rows = lists.get(list) ?? [];
      const own = new Set(rows.filter((row) => likely.has(row)));
      const first = [...likely].filter((row) => own.has(row)).slice(0, MOST_LIKELY);
      const others = rows
        .slice(0, MOST_OTHERS + MOST_LIKELY)
        .filter((row) => !first.includes(row))
        .slice(0, MOST_OTHERS);
      const shown = { likely: first.map(cellsOf), others: others.map(cellsOf) };
      return [{ list, label: source.whole, columns, disputedBy, ...shown, total: rows.length }];
    });
    return { rule: rule.line, place, text, contacts };
  });
}
