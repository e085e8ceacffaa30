"use client";

import type { RequestRow } from "../../gate-worker/audit/index.ts";
import { DECISIONS, RequestCard, timeToDecide } from "../events/request-card.tsx";
import { RowFacts } from "../events/row-facts.tsx";
import { column } from "../list/columns.ts";
import type { List } from "../list/list.ts";
import { ListView } from "../list/list-view.tsx";
import { indexColumn, systemColumn, timeColumn } from "../list/shared-columns.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { BrowserKeyBadge } from "../ui/verdict-badge.tsx";
import { Name } from "./names.tsx";

function Signatures({ request }: { request: RequestRow }) {
  return request.signatures.map((signature) => (
    <p key={signature.index}>
      <Name of={signature.signer} /> <EventLink index={signature.index}>{DECISIONS[signature.decision]}</EventLink>{" "}
      after {timeToDecide(request, signature)} {signature.browserKey && <BrowserKeyBadge />}
    </p>
  ));
}

function Use({ request: { usedBy, tool, status } }: { request: RequestRow }) {
  if (usedBy === null) return <span className="text-muted">Not used: {status}</span>;
  return (
    <EventLink index={usedBy}>
      Used by {tool}, call {usedBy}
    </EventLink>
  );
}

const COLUMNS = [
  indexColumn<RequestRow>(),
  timeColumn<RequestRow>(),
  column<RequestRow>("Tool", ({ tool }) => <code className="font-medium">{tool}</code>),
  column<RequestRow>("Signatures", (request) => <Signatures request={request} />, { wide: true }),
  column<RequestRow>("What followed", (request) => <Use request={request} />),
  systemColumn<RequestRow>(),
];

/** The requests that one person signed, rejected and unused ones included, each with the call that spent it. */
export function SignatureList({ list }: { list: List<"requests"> }) {
  return (
    <ListView
      list={list}
      columns={COLUMNS}
      example="status:used tool:sepa_pay after:30d"
      whenEmpty="Each request that they approve, reject or revoke appears here."
      hrefOf={({ index }) => `/approvals/${index}`}
      panel={(request) => (
        <>
          <RequestCard request={request} />
          <DescriptionList>
            <RowFacts row={request} person={request.person} />
          </DescriptionList>
        </>
      )}
    />
  );
}
