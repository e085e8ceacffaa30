import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import type { Bitmap } from "../../worker/index.ts";
import { inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";
import { rowsAt } from "./rows/rows-at.ts";
import type { Rows } from "./rows.ts";
import { drawSample, type Sampling } from "./sample.ts";
import { select } from "./selection.ts";
import type { Page, Paging, Question, View } from "./view.ts";

const PAGE_ROWS = 50;
const LARGEST_PAGE = 500;

function indexesOfPage(rows: Bitmap, size: number, { before, after, last, limit = PAGE_ROWS }: Paging): number[] {
  if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_PAGE)
    throw new Refusal("invalid", `A page has 1 to ${LARGEST_PAGE} rows.`);
  if ([before, after].some((cursor) => cursor !== undefined && !(Number.isSafeInteger(cursor) && cursor >= 0))) {
    throw new Refusal("invalid", "A page's cursor is the number of an event.");
  }
  if (last || after !== undefined) return rows.ascending(last ? 0 : Math.min((after ?? 0) + 1, size), limit).reverse();
  return rows.descending(before, limit);
}

export async function listView<V extends View>(
  services: Services,
  reader: Reader,
  view: V,
  question: Question,
  paging: Paging = {},
): Promise<Page<Rows[V]>> {
  const inquiry = await inquire(services, reader);
  const { coverage } = inquiry;
  const { rows } = await select(inquiry, view, question);
  const indexes = indexesOfPage(rows, coverage.size, paging);
  const [newest, oldest] = [indexes[0], indexes.at(-1)];
  const total = rows.count();
  const offset = newest === undefined ? 0 : rows.count(newest + 1);
  return {
    rows: await rowsAt(inquiry, view, indexes),
    total,
    offset,
    older: oldest !== undefined && offset + indexes.length < total ? oldest : null,
    newer: newest !== undefined && offset > 0 ? newest : null,
    coverage,
  };
}

/** `total` is the number of rows that the sample was drawn from. */
export async function sampleView<V extends View>(
  services: Services,
  reader: Reader,
  view: V,
  question: Question,
  sampling: Sampling,
): Promise<Page<Rows[V]>> {
  const inquiry = await inquire(services, reader);
  const { rows } = await select(inquiry, view, question);
  const sample = await rowsAt(inquiry, view, drawSample(rows, sampling));
  return { rows: sample, total: rows.count(), offset: 0, older: null, newer: null, coverage: inquiry.coverage };
}
