"use client";

import { useState } from "react";
import { counted, formatCount } from "../../flow/wording.ts";
import type { Entry, Line, Payment, SetAside, Status } from "../../gate-worker/audit/index.ts";
import { Button } from "../ui/button.tsx";
import { Card, Disclosure } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

export const STATUS_NAMES: Record<Status, { name: string; meaning: string }> = {
  "statement-only": { name: "Statement only", meaning: "Paid without an allowed call" },
  differing: { name: "Differing", meaning: "Paid, but not as it was allowed" },
  "ledger-only": { name: "Ledger only", meaning: "Went ahead, and was not booked" },
  matched: { name: "Matched", meaning: "Paid as it was allowed" },
};

const PAGE_ENTRIES = 100;

function Side({ of, purpose, isMarked }: { of: Line | Payment; purpose: string; isMarked: (what: string) => boolean }) {
  const shown = (what: string, text: string) => {
    const value = <Untrusted className="whitespace-nowrap">{text}</Untrusted>;
    return isMarked(what) ? <mark>{value}</mark> : value;
  };
  return (
    <>
      <Td className="whitespace-nowrap">{of.day}</Td>
      <Td numeric>{shown("amount", `${of.amount} ${of.currency ?? ""}`.trim())}</Td>
      <Td>{shown("account", of.account.replace(/\s/g, "").slice(0, 40))}</Td>
      <Td>{shown("reference", of.reference.slice(0, 40))}</Td>
      <Td className="min-w-36">
        <Untrusted>{purpose.slice(0, 140)}</Untrusted>
      </Td>
    </>
  );
}

/** A matched line is its call, and takes one row. Any other pair is shown one above the other. */
function EntryRows({ entry: { status, line, payment, note, blocked } }: { entry: Entry }) {
  const isMarked = (what: string) => note.includes(`The ${what} differs`);
  const hasBoth = status === "differing";
  const call = payment && <EventLink index={payment.index}>Call {payment.index}</EventLink>;
  const ofCall = payment && <Side of={payment} purpose={payment.texts.join(", ")} isMarked={isMarked} />;
  return (
    <>
      <tr>
        <Td className="whitespace-nowrap">{line ? `Row ${line.row}` : call}</Td>
        {line ? <Side of={line} purpose={line.purpose} isMarked={isMarked} /> : ofCall}
        <Td rowSpan={hasBoth ? 2 : 1} className="min-w-56 text-muted">
          {status === "matched" && <>{call}. </>}
          {note} {blocked !== null && <EventLink index={blocked}>See call {blocked}</EventLink>}
        </Td>
      </tr>
      {hasBoth && (
        <tr className="border-t-0! *:pt-0">
          <Td className="whitespace-nowrap">{call}</Td>
          {ofCall}
        </tr>
      )}
    </>
  );
}

export function Entries({ status, entries }: { status: Status; entries: readonly Entry[] }) {
  const [shown, setShown] = useState(PAGE_ENTRIES);
  const { name, meaning } = STATUS_NAMES[status];
  const head = ["Where", "Date", "Amount", "Account", "Reference", "Purpose", "Note"].map((title) => (
    <Th key={title} numeric={title === "Amount"}>
      {title}
    </Th>
  ));
  return (
    <Card flush id={status} title={name} description={`${meaning}.`} className="xl:[&_th:last-child]:w-1/4">
      <Table label={`${name} rows`} head={head}>
        {entries.slice(0, shown).map((entry) => (
          <EntryRows key={`${entry.line?.row} ${entry.payment?.index}`} entry={entry} />
        ))}
      </Table>
      {entries.length > shown && (
        <div className="border-t px-4 py-2">
          <Button size="small" onClick={() => setShown(4 * shown)}>
            Show more of {formatCount(entries.length)}
          </Button>
        </div>
      )}
    </Card>
  );
}

export function SetAsideRows({ rows }: { rows: readonly SetAside[] }) {
  return (
    <Disclosure summary={`${counted(rows.length, "row")} set aside: money in, totals and notes`}>
      <ul className="text-[13px]">
        {rows.map(({ row, why, text }) => (
          <li key={row}>
            Row {row}, {why}: <Untrusted className="text-muted">{text}</Untrusted>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
