import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import type { Bitmap } from "../../worker/index.ts";
import { inquire } from "./inquiry.ts";
import { formatPin } from "./pin.ts";
import type { Reader } from "./reader.ts";
import { rowsAt } from "./rows/rows-at.ts";
import type { Rows } from "./rows.ts";
import { drawSample, type Sampling } from "./sample.ts";
import { select } from "./selection.ts";
import { type Sorted, sortRows } from "./sort.ts";
import type { Page, Paging, Question, View } from "./view.ts";

const PAGE_ROWS = 50;
const LARGEST_PAGE = 500;

/** The places at which a page starts and ends. */
function findPage(rows: Bitmap, sorted: Sorted, size: number, paging: Paging): [start: number, end: number] {
  const { before, after, last, limit = PAGE_ROWS } = paging;
  if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_PAGE)
    throw new Refusal("invalid", `A page has 1 to ${LARGEST_PAGE} rows.`);
  if ([before, after].some((cursor) => cursor !== undefined && !(Number.isSafeInteger(cursor) && cursor >= 0))) {
    throw new Refusal("invalid", "A page's cursor is the number of an event.");
  }
  if (last || after !== undefined) {
    const end = last ? rows.count() : sorted.countAhead(Math.min(after ?? 0, size));
    return [Math.max(end - limit, 0), end];
  }
  const start =
    before === undefined ? 0 : sorted.countAhead(Math.min(before, size)) + Number(before < size && rows.has(before));
  return [start, start + limit];
}

export async function listView<V extends View>(
  services: Services,
  reader: Reader,
  view: V,
  question: Question,
  paging: Paging = {},
): Promise<Page<Rows[V]>> {
  const inquiry = await inquire(services, reader, question.at);
  const { coverage } = inquiry;
  const selection = await select(inquiry, view, question);
  const { rows, unjudged } = selection;
  const sorted = await sortRows(selection, rows, paging.sort);
  const [start, end] = findPage(rows, sorted, coverage.size, paging);
  const indexes = sorted.slice(start, end);
  const [top, bottom] = [indexes[0], indexes.at(-1)];
  const total = rows.count();
  const offset = top === undefined ? 0 : start;
  return {
    rows: await rowsAt(inquiry, view, indexes),
    total,
    offset,
    older: bottom !== undefined && offset + indexes.length < total ? bottom : null,
    newer: top !== undefined && offset > 0 ? top : null,
    coverage,
    at: formatPin(inquiry),
    unjudged,
  };
}

/** `total` is the number of rows that the sample was drawn from. */
export async function sampleView<V extends View>(
  services: Services,
  reader: Reader,
  view: V,
  question: Question,
  sampling: Sampling,
  sort?: string,
): Promise<Page<Rows[V]>> {
  const inquiry = await inquire(services, reader, question.at);
  const selection = await select(inquiry, view, question);
  const { rows, unjudged } = selection;
  const { drawn, monetary } = await drawSample(selection, sampling);
  const sorted = await sortRows(selection, drawn, sort);
  return {
    rows: await rowsAt(inquiry, view, sorted.slice(0, sampling.size)),
    total: rows.count(),
    offset: 0,
    older: null,
    newer: null,
    coverage: inquiry.coverage,
    at: formatPin(inquiry),
    unjudged,
    monetary,
  };
}
