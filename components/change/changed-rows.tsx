import clsx from "clsx";
import { counted } from "../../flow/wording.ts";
import type { ChangedRow, ChangedRows } from "../../gate-worker/change/index.ts";
import { Iban, isPlainIban } from "../approvals/iban.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

function Cell({ text }: { text: string }) {
  if (text === "") return <span className="font-sans text-muted">empty</span>;
  return isPlainIban(text) ? <Iban text={text} /> : <Untrusted>{text}</Untrusted>;
}

function Row({ row: { cells, removedIn } }: { row: ChangedRow }) {
  return (
    <li className="flex flex-col gap-2 px-4 py-3 text-[13px]">
      <dl className="grid items-baseline gap-x-4 gap-y-1 sm:grid-cols-[6.5rem_minmax(0,1fr)]">
        {cells.map(({ column, was, now }) => (
          <div key={column} className="contents">
            <dt className={clsx("wrap-anywhere", was === now ? "text-muted" : "font-medium")}>{column}</dt>
            <dd className="wrap-anywhere">
              {was === now ? (
                <Cell text={now} />
              ) : (
                <div className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 rounded-md bg-warning-soft px-2 py-1">
                  <span className="text-xs">Old</span>
                  <span className="font-mono">
                    <Cell text={was} />
                  </span>
                  <span className="text-xs">New</span>
                  <span className="font-mono font-semibold">
                    <Cell text={now} />
                  </span>
                </div>
              )}
            </dd>
          </div>
        ))}
      </dl>
      {removedIn !== undefined && (
        <p className="text-muted">
          <EventLink index={removedIn}>Version {removedIn}</EventLink> removed the old row, so the diff does not have
          it.
        </p>
      )}
    </li>
  );
}

export function ChangedRowsCard({ changed: { list, count, rows } }: { changed: ChangedRows }) {
  return (
    <Card
      flush
      title={`${counted(count, "changed row")} in ${list}`}
      description="Each new row, beside a removed row that has the same name, or differs in one cell only."
    >
      <ul data-testid="changed-rows" className="divide-y">
        {[...rows.entries()].map(([place, row]) => (
          <Row key={place} row={row} />
        ))}
      </ul>
      {count > rows.length && (
        <p className="border-t px-4 py-3 text-[13px] text-warning">
          {counted(count - rows.length, "more changed row is", "more changed rows are")} not shown here. Changed
          accounts come first.
        </p>
      )}
    </Card>
  );
}
