"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { withPeriod } from "../../gate-worker/audit/browser.ts";
import type { Rows, View } from "../../gate-worker/audit/index.ts";
import { useInZone } from "../time/time-zone.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { SearchX } from "../ui/icons.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty } from "../ui/states.tsx";
import { AddressProvider, useAddress } from "./address.tsx";
import { ColumnPicker } from "./column-picker.tsx";
import type { Column } from "./columns.ts";
import { CatchingUp } from "./coverage.tsx";
import { Facets } from "./facets.tsx";
import { type Answer, type List, NOUNS } from "./list.ts";
import { describeUnjudged } from "./list-header.tsx";
import { type ListTable, useListTable } from "./list-table.ts";
import { Paging } from "./paging.tsx";
import { PinLine } from "./pin-line.tsx";
import { RowTable } from "./row-table.tsx";
import { SampleNotice } from "./sample.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { SidePanel } from "./side-panel.tsx";
import { SortPicker } from "./sort-picker.tsx";
import { useStepping } from "./stepping.ts";
import { TimelineChart } from "./timeline-chart.tsx";
import { Toolbar } from "./toolbar.tsx";

export interface ListViewProps<V extends View> {
  list: List<V>;
  columns: readonly Column<Rows[V]>[];
  /** A query that shows the language, for the empty query bar. */
  example: string;
  /** What would put the first row here. */
  whenEmpty: ReactNode;
  panel(row: Rows[V]): ReactNode;
  /** A row's own page. By default, its event's. */
  hrefOf?: (row: Rows[V]) => string;
  /** Figures of the same query, between the timeline and the table. */
  children?: ReactNode;
}

type AnsweredProps<V extends View> = ListViewProps<V> & { answer: Answer<V>; table: ListTable<Rows[V]> };

const eventPageOf = ({ index }: { index: number }) => `/events/${index}`;

function Results<V extends View>({ list, answer, table, panel, hrefOf = eventPageOf, children }: AnsweredProps<V>) {
  const { ask } = useAddress();
  const router = useRouter();
  const inZone = useInZone();
  const noun = NOUNS[list.view];
  const stepping = useStepping(answer.page);
  const { chosen, choose, toPrevious, toNext } = stepping;
  const whileChosen = chosen && {
    ArrowDown: toNext,
    ArrowUp: toPrevious,
    Escape: () => choose(undefined),
    Enter: () => router.push(inZone(hrefOf(chosen))),
  };
  useShortcuts({ j: toNext, k: toPrevious, ...whileChosen });

  return (
    <>
      {answer.timeline.buckets.length > 1 && (
        <div className="rounded-lg border bg-surface px-4 pt-3 pb-2">
          <TimelineChart
            timeline={answer.timeline}
            noun={noun}
            onPeriod={(from, until) => ask(withPeriod(list.query, from, until))}
          />
        </div>
      )}
      {children}
      <SampleNotice list={list} />
      <Card flush>
        <SortPicker table={table} />
        <RowTable<Rows[V]> label={`${noun}s`} table={table} chosen={chosen} onChoose={choose} hrefOf={hrefOf} />
        <Paging page={answer.page} isSample={answer.sample !== undefined} />
      </Card>
      <SelectionBar list={list} table={table} />
      {chosen && (
        <SidePanel title={`${noun} ${chosen.index}`} href={hrefOf(chosen)} stepping={stepping}>
          {panel(chosen)}
        </SidePanel>
      )}
    </>
  );
}

function NoRows({ list, whenEmpty }: { list: List; whenEmpty: ReactNode }) {
  const { ask } = useAddress();
  const noun = NOUNS[list.view];
  return (
    <Card>
      {list.query === "" ? (
        <Empty title={`No ${noun}s yet.`}>{whenEmpty}</Empty>
      ) : (
        <Empty
          icon={SearchX}
          title={`No ${noun} ${describeUnjudged(list) ? "that you can read " : ""}matches this query.`}
          action={<Button onClick={() => ask("")}>Show all</Button>}
        />
      )}
    </Card>
  );
}

function Answered<V extends View>(props: AnsweredProps<V>) {
  const { list, answer, whenEmpty } = props;
  const { isPending } = useAddress();
  const hasFacets = answer.facets.some(({ values }) => values.length > 0);
  return (
    <div
      aria-busy={isPending}
      className={clsx("flex gap-x-5 gap-y-2 transition-opacity max-xl:flex-col", isPending && "opacity-60 delay-150")}
    >
      {hasFacets && <Facets query={list.query} facets={answer.facets} />}
      <div className="flex min-w-0 grow flex-col gap-3">
        {!list.at && <CatchingUp coverage={answer.page.coverage} />}
        <PinLine list={list} answer={answer} />
        {answer.page.total > 0 ? <Results {...props} /> : <NoRows list={list} whenEmpty={whenEmpty} />}
      </div>
    </div>
  );
}

function Addressed<V extends View>(props: ListViewProps<V>) {
  const { list, columns, example } = props;
  const table = useListTable(list, columns);
  return (
    <div className="flex flex-col gap-4">
      <Toolbar list={list} example={example}>
        <ColumnPicker table={table} />
      </Toolbar>
      {list.answer ? (
        <Answered {...props} answer={list.answer} table={table} />
      ) : (
        <Notice tone="danger">{list.refusal}</Notice>
      )}
    </div>
  );
}

/** Every list of the explorer: a query bar, facets, a timeline, a table and its side panel, all on one query. */
export function ListView<V extends View>(props: ListViewProps<V>) {
  const { hasDefaultPeriod, addressQuery } = props.list;
  return (
    <AddressProvider spelledQuery={hasDefaultPeriod ? addressQuery : undefined}>
      <Addressed {...props} />
    </AddressProvider>
  );
}
