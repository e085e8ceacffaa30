"use client";

import { useState } from "react";
import { counted, formatCount } from "../../flow/wording.ts";
import type { Contacts as Listed } from "../../gate-worker/approvals/index.ts";
import { Disclosure } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { ShieldCheck } from "../ui/icons.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const ROWS_SHOWN = 8;

function Rows({ rows, columns }: { rows: Listed["likely"]; columns: Listed["columns"] }) {
  return (
    <ul className="flex flex-col gap-1">
      {[...new Map(rows.map((cells) => [cells.join("\n"), cells]))].map(([key, cells]) => (
        <li key={key} className="flex flex-wrap justify-between gap-x-3 [&>:first-child]:font-medium">
          {columns.map((column, place) => (
            <Untrusted key={column}>{cells[place] ?? ""}</Untrusted>
          ))}
        </li>
      ))}
    </ul>
  );
}

function Search({ contacts: { columns, likely, others, total } }: { contacts: Listed }) {
  const [wanted, setWanted] = useState("");
  const all = [...likely, ...others];
  const found = all.filter((cells) => cells.join(" ").toLowerCase().includes(wanted.trim().toLowerCase()));
  return (
    <div className="flex flex-col gap-2">
      {all.length > ROWS_SHOWN && (
        <TextField type="search" label="Find" value={wanted} onChange={({ target }) => setWanted(target.value)} />
      )}
      <Rows rows={found.slice(0, ROWS_SHOWN)} columns={columns} />
      {found.length === 0 && <p className="text-muted">Nothing matches.</p>}
      {found.length > ROWS_SHOWN && (
        <p className="text-muted text-xs">{formatCount(found.length - ROWS_SHOWN)} more match.</p>
      )}
      {all.length < total && (
        <p className="text-muted text-xs">Only {formatCount(all.length)} entries can be searched here.</p>
      )}
    </div>
  );
}

export function Contacts({ contacts }: { contacts: Listed }) {
  const { list, columns, disputedBy, likely, others, total } = contacts;
  return (
    <div data-testid="contacts" className="ml-6 flex flex-col gap-1.5 rounded-md bg-sunken px-3 py-2 text-[13px]">
      <p className="flex items-center gap-1 text-muted text-xs">
        <ShieldCheck className="size-3.5 shrink-0 text-ok" /> On file in the trusted list {list}
      </p>
      {likely.length > 0 && <Rows rows={likely} columns={columns} />}
      {likely.length > 0 && disputedBy && (
        <p>This is whom the closest row of {disputedBy} names. The call names another.</p>
      )}
      {likely.length === 0 && (
        <p>
          {disputedBy
            ? `Find out from ${disputedBy} whom to ask: the call may name the wrong party.`
            : "No entry is named in this request."}{" "}
          Do not use contact details from the source.
        </p>
      )}
      {others.length > 0 && (
        <Disclosure summary={`The whole list (${counted(total, "entry", "entries")})`}>
          <Search contacts={contacts} />
        </Disclosure>
      )}
    </div>
  );
}
