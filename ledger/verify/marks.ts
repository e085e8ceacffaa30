import { ask, type Store } from "../store/store.ts";
import { stretchAt } from "../store/stream-marks.ts";
import { type Damage, damage } from "./damage.ts";
import type { EventRow } from "./rows.ts";

type Mark = Pick<EventRow, "stream" | "seq" | "index">;

/** Finds the first of these rows, which have been checked, that a reader of its stream would not be led to. */
export async function checkMarks(store: Store, rows: readonly Mark[]): Promise<Damage | undefined> {
  const marks = await selectMarks(store, rows);
  const hidden = rows.find(({ stream, seq, index }) => {
    const mark = marks.get(stream)?.findLast((each) => each.seq <= seq);
    return mark === undefined || mark.index > index || stretchAt(mark.index) !== stretchAt(index);
  });
  if (hidden === undefined) return undefined;
  const message = `Event ${hidden.index} was hidden from its stream: the mark that leads to it was changed or removed.`;
  return damage("mark", hidden.index, message);
}

/** By stream and in order. Each row needs at most one, so a stream has no more to fetch than it has rows. */
async function selectMarks({ sql }: Store, rows: readonly Mark[]): Promise<Map<string, Mark[]>> {
  const spans = new Map<string, { first: number; last: number }>();
  for (const { stream, seq } of rows) spans.set(stream, { first: spans.get(stream)?.first ?? seq, last: seq });
  // Raw: a bulk read. The limit holds the planner to the index.
  const found = await ask(sql<Mark[]>`
    select name as stream, seq::float8, index::float8 from unnest(
      ${[...spans.keys()]}::text[],
      ${[...spans.values()].map(({ first }) => first)}::bigint[],
      ${[...spans.values()].map(({ last }) => last)}::bigint[]
    ) span (name, first, last), lateral (
      select seq, index from stream_marks where stream = name and seq <= last order by seq desc limit last - first + 1
    ) mark order by mark.seq`);
  const marks = new Map<string, Mark[]>([...spans.keys()].map((stream) => [stream, []]));
  for (const mark of found) marks.get(mark.stream)?.push(mark);
  return marks;
}
