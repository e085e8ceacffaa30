import { counted } from "../../flow/wording.ts";
import type { InjectionRow } from "../../gate-worker/audit/index.ts";
import { CallVerdict, OutcomeBadge } from "../calls/call-badges.tsx";
import { listHref } from "../list/list.ts";
import { Answerable } from "../principals/names.tsx";
import { Description } from "../ui/description-list.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { LabelChange } from "../ui/label-badge.tsx";
import { Link } from "../ui/link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { BrowserKeyBadge } from "../ui/verdict-badge.tsx";
import { KINDS, KindBadge } from "./kinds.tsx";

/** What was then done with it. */
export function WhatFollowed({ injection: { served, followedBy } }: { injection: InjectionRow }) {
  if (!served)
    return followedBy === null ? null : <Link href={listHref("/calls", followedBy)}>Calls that followed</Link>;
  return (
    <>
      <EventLink index={served.index}>
        <Untrusted>{served.tool ?? "A call"}</Untrusted>
      </EventLink>{" "}
      {served.verdict === "allow" && served.mode !== "observe" ? (
        <OutcomeBadge outcome={served.outcome} />
      ) : (
        <CallVerdict call={served} />
      )}
    </>
  );
}

/** For a `DescriptionList`. */
export function InjectionFacts({ injection }: { injection: InjectionRow }) {
  const { kind, from, to, bits, answerable, browserKey, served, followedBy } = injection;
  return (
    <>
      <Description term="Kind">
        <KindBadge kind={kind} /> {KINDS[kind].meaning}. {browserKey && <BrowserKeyBadge />}
      </Description>
      {from && to && (
        <Description term="Label">
          <LabelChange from={from} to={to} />
        </Description>
      )}
      {bits !== null && <Description term="Capacity">{counted(bits, "bit")}</Description>}
      <Description term="Who answers">
        <Answerable of={answerable} />
      </Description>
      {(served || followedBy !== null) && (
        <Description term="What followed">
          <WhatFollowed injection={injection} />
        </Description>
      )}
    </>
  );
}
