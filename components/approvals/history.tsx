import clsx from "clsx";
import { REQUEST_STATUSES, type RequestStatus } from "../../flow/events/call.ts";
import { formatCount } from "../../flow/wording.ts";
import type { Page, RequestRow } from "../../gate-worker/audit/index.ts";
import { ButtonLink, buttonClass } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Link } from "../ui/link.tsx";
import { Empty } from "../ui/states.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { BrowserKeyBadge } from "../ui/verdict-badge.tsx";
import { STATUSES, StatusBadge } from "./status-badge.tsx";

const ASIDES = { approve: "", reject: " (rejected)", revoke: " (revoked)" };

function hrefOf(status: RequestStatus | undefined, cursor: Record<string, string> = {}): string {
  const search = new URLSearchParams({ ...(status && { status }), ...cursor });
  return search.size > 0 ? `/approvals?${search}` : "/approvals";
}

function Filter({ status }: { status: RequestStatus | undefined }) {
  return (
    <nav aria-label="Status" className="flex flex-wrap gap-0.5">
      {[undefined, ...REQUEST_STATUSES].map((each) => (
        <Link
          key={each ?? "all"}
          href={hrefOf(each)}
          scroll={false}
          aria-current={each === status ? "true" : undefined}
          className={buttonClass({ variant: each === status ? "secondary" : "quiet", size: "small" })}
        >
          {each ? STATUSES[each].name : "All"}
        </Link>
      ))}
    </nav>
  );
}

function Row({ row: { index, time, status, system, tool, person, signatures } }: { row: RequestRow }) {
  return (
    <tr>
      <Td>
        <Link href={`/approvals/${index}`} aria-label={`Request ${index}`}>
          {index}
        </Link>
      </Td>
      <Td>
        <StatusBadge status={status} />
      </Td>
      <Td className="whitespace-nowrap">
        {tool} <span className="text-muted">in {system}</span>
      </Td>
      <Td>
        <Time value={time} precision="minute" />
      </Td>
      <Td className="whitespace-nowrap">{person && <Untrusted>{person.name}</Untrusted>}</Td>
      <Td className="max-xl:whitespace-nowrap">
        {signatures.map(({ index, signer, decision, browserKey }) => (
          <span
            key={index}
            className={clsx("mr-3 inline-block whitespace-nowrap", decision !== "approve" && "text-danger")}
          >
            <Untrusted>{signer.name}</Untrusted>
            {ASIDES[decision]} {browserKey && <BrowserKeyBadge />}
          </span>
        ))}
      </Td>
    </tr>
  );
}

/** Every request that was ever made, newest first. */
export function History({ page, status }: { page: Page<RequestRow>; status: RequestStatus | undefined }) {
  const { rows, total, offset, older, newer } = page;
  const columns = ["Request", "Status", "Call", "Opened", "For", "Signed by"].map((name) => <Th key={name}>{name}</Th>);
  return (
    <Card flush title="All requests" actions={<Filter status={status} />}>
      {rows.length === 0 ? (
        <Empty title={status ? `No request is ${status}` : "No request has been made"}>
          A request opens when the gate blocks a call that the policy lets people sign for.
        </Empty>
      ) : (
        <>
          <Table label="All requests" head={columns}>
            {rows.map((row) => (
              <Row key={row.index} row={row} />
            ))}
          </Table>
          <div className="flex items-center gap-2 border-t px-4 py-2 text-[13px] text-muted">
            <span className="grow">
              {formatCount(offset + 1)} to {formatCount(offset + rows.length)} of {formatCount(total)}
            </span>
            {newer !== null && (
              <ButtonLink size="small" scroll={false} href={hrefOf(status, { after: `${newer}` })}>
                Newer
              </ButtonLink>
            )}
            {older !== null && (
              <ButtonLink size="small" scroll={false} href={hrefOf(status, { before: `${older}` })}>
                Older
              </ButtonLink>
            )}
          </div>
        </>
      )}
    </Card>
  );
}
