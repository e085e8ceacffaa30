import { idOf } from "../cli/demo/cast.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { listView } from "../gate-worker/queries/list.ts";
import { readerOf } from "../gate-worker/queries/reader.ts";
import type { Services } from "../gate-worker/services.ts";
import { openLogins } from "../gate-worker/sign-in/open-logins.ts";
import { AUDITOR, NARROW_AUDITOR, signer, UNLISTED } from "./history.ts";

/** A page as a browser asks for it, or where the value must stay out of the address, its query in `/v1`. */
export interface Visit {
  readonly path: string;
  readonly request: RequestInit;
}

const filtered = (path: string, q: string, more: Record<string, string> = {}) =>
  `${path}?${new URLSearchParams({ q, ...more })}`;

function searchFor(key: string, value: string): Visit {
  const body = JSON.stringify({ value, aboveClearance: true });
  return { path: "/v1/audit/search", request: { method: "POST", headers: { authorization: `Bearer ${key}` }, body } };
}

/** The pages and filters that are timed, by name, with the ids that they have in this ledger. */
export async function visitsTo(services: Services, key: string): Promise<Map<string, Visit>> {
  const logins = openLogins(services);
  const cookieOf = async (person: string) =>
    (await logins.start(person, "invite")).map((header) => header.split(";", 1)[0]).join("; ");
  const middle = Math.floor(services.log.head.size / 2);
  const callNear = async (query: string) => {
    const { rows } = await listView(
      services,
      readerOf(services, CONSOLE),
      "calls",
      { query },
      { before: middle, limit: 1 },
    );
    if (!rows[0]) throw new Error(`The ledger is too small to have a call with ${query}.`);
    return rows[0];
  };
  const [blocked, signed] = [await callNear("verdict:block"), await callNear(`signer:${signer(0).email}`)];
  const last = { last: "1" };

  const paths = {
    overview: "/",
    events: "/events",
    "events, middle page": `/events?before=${middle}`,
    "events, last page": filtered("/events", "", last),
    "events, five filters": filtered(
      "/events",
      'principal:"Agent 0" verdict:block tool:sepa_pay after:90d -via:import',
    ),
    "events, negated, last page": filtered("/events", "-type:call.decided,call.finished -system:refunds", last),
    "events, no match": filtered("/events", "verdict:block tool:read_invoice"),
    "events of a run": filtered("/events", `run:${blocked.run}`),
    "a blocked call": `/events/${blocked.index}`,
    "a signed call": `/events/${signed.index}`,
    "calls with totals": "/calls",
    "calls, last page": filtered("/calls", "", last),
    "calls of a person": filtered("/calls", "person:clerk-7@example.com tool:sepa_pay"),
    "calls with no outcome": filtered("/calls", "outcome:missing"),
    "calls, sample": filtered("/calls", "tool:sepa_pay", { seed: "audit", size: "25" }),
    trust: "/trust",
    "trust, last page": filtered("/trust", "", last),
    "trust, typed": filtered("/trust", "kind:typed after:90d"),
    principals: "/principals",
    signers: "/principals/signers",
    access: "/principals/access",
    "a key": `/principals/${blocked.actor.id}`,
    "a person": `/principals/${blocked.person?.id}`,
    runs: "/runs",
    "a run": `/runs/${blocked.run}`,
    "trace, starting points": "/trace",
    "trace of a document": `/trace?event=${signed.finished ?? signed.index}`,
    "trace of a source": "/trace?source=read_invoice",
    "trace of a signer": `/trace?principal=${signed.signers[0]?.id}`,
    findings: "/findings",
    approvals: "/approvals",
  };
  const [cookie, narrow] = [await cookieOf(idOf(services, AUDITOR)), await cookieOf(idOf(services, NARROW_AUDITOR))];
  return new Map([
    ...Object.entries(paths).map(([name, path]): [string, Visit] => [name, { path, request: { headers: { cookie } } }]),
    ["calls, for a reader of one system", { path: "/calls", request: { headers: { cookie: narrow } } }],
    ["search, an IBAN in one run of ten", searchFor(key, UNLISTED)],
    ["search, an IBAN never seen", searchFor(key, "NL91ABNA0417164300")],
  ]);
}
