import type { Event } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { findTrustInjection } from "../../../flow/trust-injections.ts";
import type { Services } from "../../core/index.ts";
import { systemsGatedBy, type Terms } from "../../worker/index.ts";
import type { AccessRow } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import { listKnownRights } from "./key-rights.ts";
import { parsePeriodTerm, requireTimeZone } from "./language/period.ts";
import { isKnownTo } from "./language/principals.ts";
import { loadNamer } from "./names.ts";
import { type Reader, reaches } from "./reader.ts";
import { findWithinReach } from "./scope.ts";

interface Holding extends Pick<AccessRow, "kind" | "what" | "systems" | "clearance" | "expires"> {
  readonly holder: string;
  readonly given: Event;
  readonly revoked: Event | undefined;
}

function holdingsOf({ grants, keys, signingKeys }: Governance): Holding[] {
  const lasting = { clearance: null, expires: null };
  const ofPeople = [...grants.values()].map(({ given, revoked }): Holding => {
    const { to, ...terms } = given.body.access;
    const what = "role" in to ? { kind: "role" as const, what: to.role } : { kind: "group" as const, what: to.group };
    return { ...what, ...terms, holder: given.body.person, given, revoked };
  });
  const ofKeys = [...keys].map(([holder, { created, revoked, rights, expires = null }]): Holding => {
    const gated = systemsGatedBy(rights);
    const systems = gated.length === 0 || rights.has("audit") ? "all" : gated;
    return { kind: "key", what: [...rights].join(", "), systems, ...lasting, expires, holder, given: created, revoked };
  });
  const ofSigners = [...signingKeys.values()].map(({ enrolled, revoked }): Holding => {
    const { kind: what, person: holder } = enrolled.body;
    return { kind: "signing-key", what, systems: "all", ...lasting, holder, given: enrolled, revoked };
  });
  return [...ofPeople, ...ofKeys, ...ofSigners];
}

export interface AccessQuestion {
  /** Any period of the query language. Access counts if it was held at any moment of it. Without one, all there ever was. */
  readonly day?: string | undefined;
  readonly timeZone?: string | undefined;
  readonly holder?: string | undefined;
}

/** Who held which access, newest grant first. It is read from the governance stream; only the last use is projected. */
export async function listAccess(
  services: Services,
  reader: Reader,
  { day, timeZone, holder }: AccessQuestion = {},
): Promise<AccessRow[]> {
  const inquiry = await inquire(services, reader);
  const { history, now } = inquiry;
  const { governance } = services.gate;
  const { from = Number.NEGATIVE_INFINITY, until = Number.POSITIVE_INFINITY } = day
    ? parsePeriodTerm(day, requireTimeZone(timeZone), now)
    : {};
  const isLaterThanStart = (time: string | null | undefined) => !time || Date.parse(time) > from;
  const name = await loadNamer(services, []);

  const mayKnow = (one: Holding) =>
    one.kind === "signing-key" ? isKnownTo(inquiry, one.holder) : one.systems === "all" || reaches(reader, one.systems);
  const withKnownRights = (one: Holding): Holding[] => {
    const key = one.kind === "key" ? governance.keys.get(one.holder) : undefined;
    const rights = key && listKnownRights(governance, reader, key.rights);
    return rights?.length === 0 ? [] : [{ ...one, what: rights?.join(", ") ?? one.what }];
  };
  const held = holdingsOf(governance)
    .flatMap(withKnownRights)
    .filter((one) => (holder === undefined || one.holder === holder) && mayKnow(one))
    .filter(
      ({ given, revoked, expires }) =>
        Date.parse(given.time) < until && [revoked?.time, expires].every(isLaterThanStart),
    )
    .sort((a, b) => b.given.index - a.given.index);
  const among = (index: Terms) => (reader.systems === "all" ? [] : [findWithinReach(reader, index)]);
  const rows = held.map(async ({ given, revoked, holder: id, systems, ...terms }): Promise<AccessRow> => {
    const [field, value] = terms.kind === "key" ? (["actor", id] as const) : (["needs", String(given.index)] as const);
    const [last] = await history.findNewest(field, value, { among, before: until });
    return {
      ...terms,
      index: given.index,
      holder: name(id),
      systems: systems === "all" ? systems : systems.filter((system) => reaches(reader, [system])),
      grantedBy: name(findTrustInjection(governance, given)?.answerable[0]?.principal ?? given.actor),
      granted: given.time,
      revoked: revoked ? { index: revoked.index, time: revoked.time, by: name(revoked.actor) } : null,
      lastUsed: last ? { index: last.index, time: new Date(last.time).toISOString() } : null,
    };
  });
  return Promise.all(rows);
}
