import { type Character, personId } from "../cli/demo/cast.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { listView } from "../gate-worker/audit/queries/list.ts";
import { formatPin } from "../gate-worker/audit/queries/pin.ts";
import { createReader } from "../gate-worker/audit/queries/reader.ts";
import { sealQuery } from "../gate-worker/audit/queries/sealed-query.ts";
import type { View } from "../gate-worker/audit/queries/view.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { openLogins } from "../gate-worker/governance/sign-in/open-logins.ts";
import { AUDITOR, DAY_MS, NARROW_AUDITOR, signer, UNLISTED } from "./history.ts";

/** A page as a browser asks for it, or where the value must stay out of the address, its query in `/v1`. */
export interface Visit {
  readonly path: string;
  readonly request: { readonly method?: string; readonly headers: Record<string, string>; readonly body?: string };
}

/** Each loads a kind of content of all time the first time. */
export const FIRST_READINGS = ["calls by IBAN", "calls by reference"];

const LAST = { last: "1" };

/** An empty query asks for all time, which costs more than the 30 days that a page opens on. */
const filtered = (path: string, q: string, more: Record<string, string> = {}) =>
  `${path}?${new URLSearchParams({ q, ...more })}`;

const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();

/** The pages and filters that are timed, with the ids that they have in this ledger. */
async function pathsIn(services: Services): Promise<Record<string, string>> {
  const middle = Math.floor(services.log.head.size / 2);
  const near = async <V extends View>(view: V, query: string) => {
    const reader = createReader(services, CONSOLE);
    const [row] = (await listView(services, reader, view, { query }, { before: middle, limit: 1 })).rows;
    if (!row) throw new Error(`The ledger is too small to have ${view} with ${query}.`);
    return row;
  };
  const blocked = await near("calls", "verdict:block");
  const signed = await near("calls", `signer:${signer(0).email}`);
  const document = await near("events", "type:call.finished tool:read_invoice");
  const signature = await near("events", "type:request.signed");
  const [key, person, approver] = [blocked.actor.id, blocked.person?.id, signature.actor.id];
  const sample = { seed: "audit", size: "25" };
  const auditor = createReader(services, personId(services, AUDITOR));
  /** A filter that finds nothing, as for want of clearance, would be timed doing nothing. */
  async function byContent(query: string, more: Record<string, string> = {}) {
    const { total, unjudged } = await listView(
      services,
      auditor,
      "calls",
      { query: `${query} index:..5000` },
      { limit: 1 },
    );
    if (total === 0 || unjudged.hidden > 0) throw new Error(`The auditor finds no call with ${query}.`);
    return filtered("/calls", sealQuery(services, auditor, query), more);
  }
  const at = formatPin({ coverage: { size: middle }, now: Date.now() });

  return {
    overview: filtered("/", ""),
    "overview, last quarter": filtered("/", "on:last-quarter"),
    events: filtered("/events", ""),
    "events, middle page": `/events?q=&before=${middle}`,
    "events, last page": filtered("/events", "", LAST),
    "events, five filters": filtered(
      "/events",
      'principal:"Agent 0" verdict:block tool:sepa_pay after:90d -via:import',
    ),
    "events, negated, last page": filtered("/events", "-type:call.decided,call.finished -system:refunds", LAST),
    "events, no match": filtered("/events", "verdict:block tool:read_invoice"),
    "events, a stretch of the timeline": filtered("/events", `after:${daysAgo(120)} before:${daysAgo(60)}`),
    "events of a run": filtered("/events", `run:${blocked.run}`),
    "the side panel": `/events/${blocked.index}/panel`,
    "a blocked call": `/events/${blocked.index}`,
    "a signed call": `/events/${signed.index}`,
    "calls with totals": filtered("/calls", ""),
    "calls, live, in another zone": filtered("/calls", "after:30d", { live: "1", tz: "Asia/Tokyo" }),
    "calls, last page": filtered("/calls", "", LAST),
    "calls of a person": filtered("/calls", "person:clerk-7@example.com tool:sepa_pay"),
    "calls with no outcome": filtered("/calls", "outcome:missing"),
    "calls, sample": filtered("/calls", "tool:sepa_pay", sample),
    "calls by amount": await byContent("amount:>50 currency:EUR"),
    "calls by a range of amounts, last page": await byContent("amount:20..3000 verdict:allow", LAST),
    "calls by IBAN": await byContent(`iban:${UNLISTED}`),
    "calls by reference": await byContent("reference:bank-12*"),
    "calls by model, with a request": await byContent("model:model-2 has:request"),
    "calls, largest amount first": filtered("/calls", "", { sort: "-amount" }),
    "calls, sample by monetary unit": filtered("/calls", "tool:sepa_pay", { ...sample, by: "amount" }),
    "calls, pinned to half the ledger": filtered("/calls", "outcome:missing", { at }),
    "five sheets of a sample": filtered("/sample", "tool:sepa_pay", { ...sample, size: "5", view: "calls" }),
    "reconciliation, the form": "/calls/reconcile",
    trust: filtered("/trust", ""),
    "trust, last page": filtered("/trust", "", LAST),
    "trust, typed": filtered("/trust", "kind:typed after:90d"),
    "principals, with the heat map": "/principals",
    signers: "/principals/signers",
    "access on a day": `/principals/access?day=${daysAgo(90).slice(0, 10)}`,
    "a key": `/principals/${key}`,
    "a person, last quarter": filtered(`/principals/${person}`, "on:last-quarter"),
    "a signer's signatures": `/principals/${approver}/signatures`,
    runs: filtered("/runs", ""),
    "runs with a block, last page": filtered("/runs", "has:block", LAST),
    "a run": `/runs/${blocked.run}`,
    "a run at an earlier event": `/runs/${signed.run}?step=3`,
    "trace, starting points": "/trace",
    "trace of a document": `/trace?from=${document.index}`,
    "trace of a source that every run reads": "/trace?from=read_invoice",
    "trace of a signature": `/trace?from=${signature.index}`,
    "trace of a key": `/trace?from=${key}`,
    "trace of a signer": `/trace?from=${approver}`,
    findings: "/findings",
    approvals: "/approvals",
  };
}

/** How a person's browser asks for a page. */
export async function signedIn(services: Services, person: Character): Promise<Visit["request"]> {
  const cookies = await openLogins(services).start(personId(services, person), "invite");
  return { headers: { cookie: cookies.map((header) => header.split(";", 1)[0]).join("; ") } };
}

/** By name, what to ask for in each round. */
export async function visitsTo(services: Services, key: string): Promise<Map<string, (round: number) => Visit>> {
  const [auditor, narrow] = [await signedIn(services, AUDITOR), await signedIn(services, NARROW_AUDITOR)];
  const posted = { method: "POST", headers: { authorization: `Bearer ${key}` } };
  const search = (value: string): Visit => ({
    path: "/v1/audit/search",
    request: { ...posted, body: JSON.stringify({ value, aboveClearance: true }) },
  });
  const exported = new URLSearchParams({ query: "index:2000..2499", format: "csv" });

  const pages = Object.entries(await pathsIn(services));
  return new Map<string, (round: number) => Visit>([
    ...pages.map(([name, path]) => [name, () => ({ path, request: auditor })] as const),
    ["calls, for a reader of one system", () => ({ path: filtered("/calls", ""), request: narrow })],
    ["search, an IBAN in one run of ten", () => search(UNLISTED)],
    ["search, another reference each time", (round) => search(`bank-${10 * round + 2}`)],
    ["search, a value never seen", (round) => search(`nobody-${round}@example.org`)],
    [
      "export of the calls among 500 events",
      () => ({ path: `/v1/audit/views/calls/export?${exported}`, request: posted }),
    ],
  ]);
}
