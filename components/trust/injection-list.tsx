"use client";

import type { ReactNode } from "react";
import type { InjectionRow } from "../../gate-worker/audit/index.ts";
import { CallDigest } from "../calls/call-digest.tsx";
import { RowFacts } from "../events/row-facts.tsx";
import { column } from "../list/columns.ts";
import type { List } from "../list/list.ts";
import { ListView } from "../list/list-view.tsx";
import { indexColumn, systemColumn, timeColumn } from "../list/shared-columns.tsx";
import { Names } from "../principals/names.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { LabelChange } from "../ui/label-badge.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { BrowserKeyBadge } from "../ui/verdict-badge.tsx";
import { InjectionFacts, WhatFollowed } from "./injection-facts.tsx";
import { KindBadge } from "./kinds.tsx";

function WhatAndWho({ injection: { summary, browserKey, answerable } }: { injection: InjectionRow }) {
  return (
    <>
      <Untrusted>{summary}</Untrusted> {browserKey && <BrowserKeyBadge />}
      <span className="mt-0.5 block text-muted text-xs">
        <Names of={answerable} />
      </span>
    </>
  );
}

const COLUMNS = [
  indexColumn<InjectionRow>(),
  timeColumn<InjectionRow>(),
  column<InjectionRow>("Kind", ({ kind }) => <KindBadge kind={kind} />),
  column<InjectionRow>("What and who", (injection) => <WhatAndWho injection={injection} />, { wide: true }),
  column<InjectionRow>("Label", ({ from, to }) => from && to && <LabelChange from={from} to={to} />, {
    optional: true,
  }),
  column<InjectionRow>(
    "Bits",
    ({ bits }) =>
      bits !== null && (
        <>
          {bits}
          <span className="md:hidden"> bits</span>
        </>
      ),
    { numeric: true },
  ),
  column<InjectionRow>("What followed", (injection) => <WhatFollowed injection={injection} />),
  systemColumn<InjectionRow>(),
];

function InjectionPanel({ injection }: { injection: InjectionRow }) {
  return (
    <>
      <p className="font-medium text-[15px]">
        <Untrusted>{injection.summary}</Untrusted>
      </p>
      <DescriptionList>
        <InjectionFacts injection={injection} />
        <RowFacts row={injection} />
      </DescriptionList>
      {injection.served && <CallDigest call={injection.served} />}
    </>
  );
}

export function InjectionList({ list, children }: { list: List<"trust">; children?: ReactNode }) {
  return (
    <ListView
      list={list}
      columns={COLUMNS}
      example="kind:signed tool:sepa_pay on:last-quarter"
      whenEmpty="Each signature, typed declassification, attestation, change and grant appears here."
      panel={(injection) => <InjectionPanel injection={injection} />}
    >
      {children}
    </ListView>
  );
}
