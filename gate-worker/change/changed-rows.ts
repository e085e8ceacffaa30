import { listPath } from "../../flow/change/tree.ts";
import { writeCell } from "../../flow/content/cell.ts";
import type { Rows } from "../../flow/content/list.ts";
import { requireSystem, type Tree } from "../../flow/governance/state.ts";
import { getField, type JsonObject } from "../../flow/json.ts";
import type { Source } from "../../flow/policy/policy.ts";
import { forEachInTurns, parseListOnce, type Services } from "../core/index.ts";
import type { Review } from "./review.ts";

export interface ChangedRow {
  readonly cells: readonly { readonly column: string; readonly was: string; readonly now: string }[];
  /** The version that removed the old row, if this change does not. */
  readonly removedIn: number | undefined;
}

/** The rows that a change adds to one list in place of others. It is for showing, and bears on no signature. */
export interface ChangedRows {
  readonly list: string;
  readonly count: number;
  /** Those in which any of them differs. */
  readonly columns: readonly string[];
  /** Changed accounts come first, since not all rows may be shown. */
  readonly rows: readonly ChangedRow[];
}

const ROWS_SHOWN = 500;
/** Each earlier version is read whole, so the search ends at either bound. */
const VERSIONS_SEARCHED = 20;
const ROWS_SEARCHED = 200_000;

const spell = (row: JsonObject, columns: readonly string[]) =>
  JSON.stringify(columns.map((column) => getField(row, column) ?? null));

async function listMissing(rows: Rows, from: Rows, columns: readonly string[]): Promise<JsonObject[]> {
  const held = new Set<string>();
  const missing: JsonObject[] = [];
  await forEachInTurns(from, (row) => held.add(spell(row, columns)));
  await forEachInTurns(rows, (row) => held.has(spell(row, columns)) || missing.push(row));
  return missing;
}

/** What two rows must agree in: all cells but one, or else the name, since a fraud changes the phone with the account. */
function listAgreements({ fields }: Source): string[][] {
  const columns = [...fields.keys()];
  const texts = [...fields.values()].filter(({ type }) => type.kind === "Text").map(({ path }) => path);
  const name = texts.find((path) => /name/i.test(path)) ?? texts[0];
  return [...columns.map((changed) => columns.filter((column) => column !== changed)), name ? [name] : []];
}

/** Takes the rows that it pairs out of both sets. */
async function pairRows(source: Source, removed: Set<JsonObject>, added: Set<JsonObject>) {
  const pairs: { was: JsonObject; now: JsonObject }[] = [];
  for (const columns of listAgreements(source)) {
    const byCells = new Map<string, JsonObject[]>();
    await forEachInTurns(removed, (row) => {
      if (columns.every((column) => getField(row, column) === undefined)) return;
      const key = spell(row, columns);
      if (!byCells.get(key)?.push(row)) byCells.set(key, [row]);
    });
    await forEachInTurns(added, (now) => {
      const was = byCells.get(spell(now, columns))?.pop();
      if (!was) return;
      pairs.push({ was, now });
      removed.delete(was);
      added.delete(now);
    });
  }
  return pairs;
}

const describeList = (source: Source | undefined) =>
  JSON.stringify([source?.kind, source?.whole, ...(source?.fields.values() ?? [])]);

/**
 * The list before this change, then before each earlier version that may have removed rows, newest first. A feed's
 * removal is in force at once, so the old account is gone by the time that the new one is proposed.
 */
async function* readEarlierRows({ gate: { governance }, log }: Services, { base }: Review, source: Source) {
  const isDeclaredSo = ({ body }: Tree) =>
    describeList(governance.policies.policy(body.policy).sources.get(source.name)) === describeList(source);
  const findFile = ({ body }: Tree) => body.lists.find(({ name }) => name === source.name)?.content;
  if (!isDeclaredSo(base.tree)) return;
  const current = base.files.get(listPath(source.name));
  const held = current === undefined ? [] : await parseListOnce(log, source, current);
  yield { rows: held, removedIn: undefined };

  const trees = requireSystem(governance, base.tree.body.system).trees.filter(({ index }) => index <= base.tree.index);
  let [versions, searched] = [0, 0];
  for (
    let later = trees.pop();
    later && versions < VERSIONS_SEARCHED && searched < ROWS_SEARCHED;
    later = trees.pop()
  ) {
    const earlier = trees.at(-1);
    // Under another label, its rows may be above the reader's clearance.
    if (!earlier || !isDeclaredSo(earlier)) return;
    const file = findFile(earlier);
    const { feed } = later.body;
    if (!file || file.commitment === findFile(later)?.commitment || (feed && feed.removes + feed.changes === 0))
      continue;
    const text = (await log.content([file])).get(file.commitment)?.content;
    const rows = typeof text === "string" ? await parseListOnce(log, source, text) : [];
    [versions, searched] = [versions + 1, searched + rows.length];
    yield { rows, removedIn: later.index };
  }
}

async function readList(services: Services, review: Review, source: Source, after: Rows): Promise<ChangedRows> {
  const fields = [...source.fields.values()];
  const columns = fields.map(({ path }) => path);
  const changed: ChangedRow[] = [];
  let added: Set<JsonObject> | undefined;
  let held: Rows | undefined;
  let later = after;
  for await (const { rows, removedIn } of readEarlierRows(services, review, source)) {
    added ??= new Set(await listMissing(after, rows, columns));
    const left = await listMissing(rows, later, columns);
    const removed = new Set(held ? await listMissing(left, after, columns) : left);
    // A row that has been replaced since is not replaced again.
    if (held) await pairRows(source, removed, new Set(await listMissing(held, rows, columns)));
    held ??= rows;
    await forEachInTurns(await pairRows(source, removed, added), ({ was, now }) => {
      const cells = fields.map(({ path, type }) => ({
        column: path,
        was: writeCell(type, getField(was, path)),
        now: writeCell(type, getField(now, path)),
      }));
      changed.push({ cells, removedIn });
    });
    if (added.size === 0) break;
    later = rows;
  }
  const differsAt = (place: number, { cells }: ChangedRow) => cells[place]?.was !== cells[place]?.now;
  const movesAccount = (row: ChangedRow) => fields.some(({ type }, at) => type.kind === "IBAN" && differsAt(at, row));
  return {
    list: source.name,
    count: changed.length,
    columns: columns.filter((_, place) => changed.some((row) => differsAt(place, row))),
    rows: [...changed.filter(movesAccount), ...changed.filter((row) => !movesAccount(row))].slice(0, ROWS_SHOWN),
  };
}

/** For a reader who is shown the change's diff. */
export async function readChangedRows(services: Services, review: Review): Promise<ChangedRows[]> {
  const after = review.outcome?.after;
  const lists: ChangedRows[] = [];
  for (const { name, adds } of review.proposed.body.lists) {
    const [source, rows] = [after?.policy.sources.get(name), after?.lists.get(name)];
    if (source && rows && adds > 0) lists.push(await readList(services, review, source, rows));
  }
  return lists.filter(({ count }) => count > 0);
}
