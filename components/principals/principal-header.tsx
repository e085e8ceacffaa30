import { counted, formatCount } from "../../flow/wording.ts";
import type { PrincipalRow } from "../../gate-worker/audit/index.ts";
import { type List, listHref } from "../list/list.ts";
import { ListHeader } from "../list/list-header.tsx";
import { findPeriodTerm } from "../list/periods.ts";
import { ButtonLink } from "../ui/button.tsx";
import { List as ListIcon, Route } from "../ui/icons.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { formatMedianTime } from "./deciding.ts";

const KINDS = { person: "A person.", key: "An API key.", console: "Whoever holds the host, and the server itself." };

interface PrincipalHeaderProps {
  principal: PrincipalRow;
  list: List;
  /** The sentence after their name. */
  does: string;
}

export function PrincipalHeader({ principal, list, does }: PrincipalHeaderProps) {
  const { id, kind, name, approved, rejected, lastActive } = principal;
  const period = findPeriodTerm(list.query);
  const tabs = [
    { name: "Trust injections", href: listHref(`/principals/${id}`, period) },
    { name: "Signatures", href: listHref(`/principals/${id}/signatures`, period) },
  ];
  const actions = (
    <>
      <ButtonLink href={listHref("/events", `actor:${id}`, period)}>
        <ListIcon /> Their events
      </ButtonLink>
      <ButtonLink href={`/trace?from=${id}`}>
        <Route /> Trace forward
      </ButtonLink>
    </>
  );
  return (
    <>
      <ListHeader
        list={list}
        parent={{ href: "/principals", name: "Principals" }}
        name={<Untrusted>{name}</Untrusted>}
        title={
          <>
            <Untrusted>{name}</Untrusted> {does}.
          </>
        }
        actions={actions}
      >
        {KINDS[kind]}
        {approved + rejected > 0 &&
          ` Approved ${formatCount(approved)} of ${counted(approved + rejected, "request")}, in a median of ${formatMedianTime(principal)}.`}
        {lastActive && (
          <>
            {" "}
            Last active <Time value={lastActive.time} precision="minute" />.
          </>
        )}
      </ListHeader>
      {kind === "person" && (
        <Tabs
          label="Views of this person"
          tabs={tabs}
          current={list.view === "trust" ? "Trust injections" : "Signatures"}
        />
      )}
    </>
  );
}
