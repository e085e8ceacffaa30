import { findFeedRights } from "../../flow/change/feed-rights.ts";
import { listPath } from "../../flow/change/tree.ts";
import type { Rows } from "../../flow/content/list.ts";
import type { Tree } from "../../flow/governance/state.ts";
import { getField } from "../../flow/json.ts";
import type { FeedRights, Source } from "../../flow/policy/policy.ts";
import { normalised } from "../../flow/types/unicode.ts";
import type { Reader } from "../audit/index.ts";
import { forEachInTurns, parseListOnce, type Services } from "../core/index.ts";
import { type NamedList, requireList } from "./list-version.ts";
import { treeForReader } from "./versions.ts";

export const ROWS_PER_PAGE = 50;
const MOST_WORDS = 16;

export interface ListPage {
  readonly tree: Tree;
  readonly source: Source;
  readonly feedRights: FeedRights;
  readonly state: "shown" | "hidden" | "erased" | "lost";
  readonly total: number;
  readonly found: number;
  /** From 1, and never past the last. */
  readonly page: number;
  /** Each with its number in the list, from 1, and a cell for each declared column. */
  readonly rows: readonly { readonly number: number; readonly cells: readonly string[] }[];
}

/** Letters and digits alone, without case or accents. So an account or a phone number is found however it is grouped. */
const squash = (text: string): string =>
  (/[^ -~\n]/.test(text) ? normalised(text, "NFKC").normalize("NFD") : text)
    .toLowerCase()
    .replaceAll("ß", "ss")
    .replace(/[^\p{L}\p{N}\n]+/gu, "");

const squashedRows = new WeakMap<Rows, Promise<string[]>>();

async function squashRows(rows: Rows): Promise<string[]> {
  const texts: string[] = [];
  await forEachInTurns(rows, (row) => texts.push(squash(Object.values(row).join("\n"))));
  return texts;
}

/** The places of the rows that hold the query in one cell or, if none does, each of its words in any cell. */
async function searchRows(rows: Rows, query: string): Promise<number[]> {
  const squashing = squashedRows.get(rows) ?? squashRows(rows);
  squashedRows.set(rows, squashing);
  const texts = await squashing;
  async function findAll(parts: readonly string[]): Promise<number[]> {
    const places: number[] = [];
    if (parts.length === 0) return places;
    await forEachInTurns(texts.entries(), ([place, text]) => {
      if (parts.every((part) => text.includes(part))) places.push(place);
    });
    return places;
  }
  const words = query.split(/\s+/).map(squash).filter(Boolean);
  const whole = words.length > 0 ? await findAll([words.join("")]) : [];
  // The groups of an unlisted account would each be found somewhere in a row.
  const isGrouped = words.every((word) => /\d/.test(word)) || /^[a-z]{2}\d{2}$/.test(words[0] ?? "");
  return whole.length > 0 || isGrouped || words.length > MOST_WORDS ? whole : findAll(words);
}

/** One page of a list's rows, or of those that a query finds, as far as the reader is cleared for the list. */
export async function readListPage(
  services: Services,
  reader: Reader,
  asked: NamedList & { readonly version: number | undefined; readonly query: string; readonly page: number },
): Promise<ListPage> {
  const { governance } = services.gate;
  const { tree, files, hidden, erased, lost } = await treeForReader(services, reader, asked.system, asked.version);
  const source = requireList(governance, asked, tree.index + 1);
  const path = listPath(source.name);
  const fate = lost.includes(path) ? "lost" : erased.includes(path) ? "erased" : "shown";
  const text = files.get(path);
  const all = text === undefined ? [] : await parseListOnce(services.log, source, text);

  const places = asked.query.trim() === "" ? undefined : await searchRows(all, asked.query);
  const found = places?.length ?? all.length;
  const page = Math.max(1, Math.min(asked.page, Math.ceil(found / ROWS_PER_PAGE)));
  const first = (page - 1) * ROWS_PER_PAGE;
  const rows = Array.from({ length: Math.min(ROWS_PER_PAGE, found - first) }, (_, offset) => {
    const place = places?.[first + offset] ?? first + offset;
    return {
      number: place + 1,
      cells: [...source.fields.keys()].map((name) => String(getField(all[place], name) ?? "")),
    };
  });
  const feedRights = findFeedRights(governance.policies.policy(tree.body.policy), source.name);
  return {
    tree,
    source,
    feedRights,
    state: hidden.includes(path) ? "hidden" : fate,
    total: all.length,
    found,
    page,
    rows,
  };
}
