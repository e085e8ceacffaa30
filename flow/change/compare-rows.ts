import type { ListEdit } from "../content/edit-list.ts";
import type { Rows } from "../content/list.ts";
import type { FeedLoad } from "../events/change.ts";
import { getField, type JsonObject } from "../json.ts";
import type { FeedRights } from "../policy/policy.ts";

/** Both must be rows of one declaration of a list, which has their columns in one order. */
const spell = (row: JsonObject): string => JSON.stringify(row);

const spellColumns = (row: JsonObject, columns: readonly string[]): string =>
  JSON.stringify(columns.map((column) => getField(row, column) ?? null));

/** The edit that gives a list the wanted rows. Their order is of no account, and neither is a row that stands twice. */
export function compareRows(held: Rows, wanted: Rows): ListEdit {
  const byText = new Map(wanted.map((row) => [spell(row), { row, isHeld: false }]));
  const removed = new Set<number>();
  for (const [place, row] of held.entries()) {
    const same = byText.get(spell(row));
    if (same) same.isHeld = true;
    else removed.add(place);
  }
  return { removed, added: [...byText.values()].flatMap(({ row, isHeld }) => (isHeld ? [] : [row])) };
}

export interface FeedTerms {
  readonly rights: FeedRights;
  readonly columns: readonly string[];
  /** The columns that rules match against, such as the account. */
  readonly matched: readonly string[];
}

/** The part of an edit that a feed may make with no signature, and what it amounts to. */
export function findUnsigned(held: Rows, whole: ListEdit, { rights, columns, matched }: FeedTerms) {
  const removed = new Set<number>();
  const added: JsonObject[] = [];
  const leaving = new Map([...whole.removed].map((place) => [place, held[place] ?? {}]));

  // A new row is a change of a leaving one if they agree in every column that the feed may not change.
  const fixed = columns.filter((column) => !rights.change.includes(column));
  const byFixed = new Map<string, number[]>();
  for (const [place, row] of rights.change.length > 0 ? leaving : []) {
    const places = byFixed.get(spellColumns(row, fixed)) ?? [];
    places.push(place);
    byFixed.set(spellColumns(row, fixed), places);
  }
  const changed = new Set<string>();
  const waiting = new Set<string>();
  for (const row of whole.added) {
    const place = byFixed.size === 0 ? undefined : byFixed.get(spellColumns(row, fixed))?.pop();
    if (place !== undefined) {
      for (const column of rights.change)
        if (getField(row, column) !== getField(held[place], column)) changed.add(column);
      leaving.delete(place);
      removed.add(place);
    }
    if (place !== undefined || rights.add) added.push(row);
    else waiting.add(spellColumns(row, matched));
  }
  const changes = removed.size;

  // A row whose account stays is not withdrawn, only corrected. It holds until the correction is signed.
  for (const [place, row] of rights.remove ? leaving : []) {
    if (!waiting.has(spellColumns(row, matched))) removed.add(place);
  }
  const counts: Omit<FeedLoad, "list"> = {
    adds: added.length - changes,
    removes: removed.size - changes,
    changes,
    columns: [...changed].sort(),
  };
  return { edit: { removed, added }, counts };
}
