"use client";

import { counted, formatCount } from "../../flow/wording.ts";
import type { RunRow } from "../../gate-worker/audit/index.ts";
import { RowFacts } from "../events/row-facts.tsx";
import { column } from "../list/columns.ts";
import type { List } from "../list/list.ts";
import { ListView } from "../list/list-view.tsx";
import { actorColumn, indexColumn, systemColumn, timeColumn } from "../list/shared-columns.tsx";
import { Name } from "../principals/names.tsx";
import { Badge } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Ban, CornerDownRight, Workflow } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { RunStatus, RunTitle } from "./run-title.tsx";

const pageOf = ({ run }: RunRow) => `/runs/${run}`;

function Title({ run }: { run: RunRow }) {
  return (
    <Link href={pageOf(run)} className="font-medium hover:text-accent hover:underline">
      {run.parent && <CornerDownRight label="Child run:" className="mr-1 inline size-3.5 text-muted" />}
      <RunTitle run={run} />
    </Link>
  );
}

const Blocks = ({ run: { blocks } }: { run: RunRow }) =>
  blocks > 0 && (
    <Badge tone="danger" icon={Ban}>
      {counted(blocks, "block")}
    </Badge>
  );

const COLUMNS = [
  indexColumn<RunRow>(),
  timeColumn<RunRow>(),
  column<RunRow>("Run", (run) => <Title run={run} />, { wide: true }),
  column<RunRow>("Acting for", ({ person }) => person && <Name of={person} />),
  systemColumn<RunRow>(false),
  column<RunRow>("Calls", ({ calls }) => counted(calls, "call"), { numeric: true }),
  column<RunRow>("Blocks", (run) => <Blocks run={run} />),
  column<RunRow>("Status", (run) => <RunStatus run={run} />),
  column<RunRow>("Events", ({ events }) => formatCount(events), { numeric: true, optional: true }),
  column<RunRow>("Bits", ({ bits }) => bits, { numeric: true, optional: true }),
  column<RunRow>("Model", ({ model }) => model && <Untrusted>{model}</Untrusted>, { optional: true }),
  actorColumn<RunRow>(),
];

function RunPanel({ run }: { run: RunRow }) {
  return (
    <>
      <p className="font-medium text-[15px]">
        <RunTitle run={run} />
      </p>
      <DescriptionList>
        <Description term="Calls">
          {formatCount(run.calls)} <Blocks run={run} />
        </Description>
        <Description term="Trust injections">{formatCount(run.injections)}</Description>
        <Description term="Bits spent">{run.bits}</Description>
        <RowFacts row={run} person={run.person} />
      </DescriptionList>
      <ButtonLink href={pageOf(run)} className="self-start">
        <Workflow /> Conversation and graph
      </ButtonLink>
    </>
  );
}

export function RunList({ list }: { list: List<"runs"> }) {
  return (
    <ListView
      list={list}
      columns={COLUMNS}
      example="has:block after:2026-10-01"
      whenEmpty="A run is one conversation or task of an agent. It appears here when the agent opens it."
      panel={(run) => <RunPanel run={run} />}
      hrefOf={pageOf}
    />
  );
}
