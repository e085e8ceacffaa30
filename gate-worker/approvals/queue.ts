import type { Event } from "../../flow/events/event.ts";
import type { Json } from "../../flow/json.ts";
import { confidentialityOf, isWithin } from "../../flow/label.ts";
import { faultOfSigner, termsFor } from "../../flow/signing/signer.ts";
import type { RequestRow } from "../audit/index.ts";
import { formatUnexpiredTerm, inspectCharacters, listView, type Span } from "../audit/index.ts";
import type { Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { type Quorum, quorumProgress } from "./progress.ts";
import { readStanding, type Standing } from "./standing.ts";
import { createRequestReader } from "./view/access.ts";
import { shownText } from "./view/shown-text.ts";

const PAGE = 100;
const PREVIEW_LENGTH = 80;

export interface QueueItem {
  readonly opened: Event<"request.opened">;
  readonly quorums: readonly Quorum[];
  /** The start of each argument that is within the person's clearance. */
  readonly previews: Readonly<Record<string, { readonly text: string; readonly lookAlikes: readonly Span[] }>>;
}

/** An approved request is among them, since one of its approvals may have lapsed. */
export async function liveRequests(services: Services, person: string): Promise<RequestRow[]> {
  const reader = createRequestReader(services, person);
  const query = `status:open,approved ${await formatUnexpiredTerm(services, reader)}`;
  const rows: RequestRow[] = [];
  let before: number | undefined;
  do {
    const page = await listView(services, reader, "requests", { query }, { before, limit: PAGE });
    rows.push(...page.rows);
    before = page.older ?? undefined;
  } while (before !== undefined);
  return rows.sort((a, b) => a.expires.localeCompare(b.expires) || a.index - b.index);
}

/** What this person can approve now, by deadline. The projection finds them, and the gate is asked about each. */
export async function waitingFor(services: Services, person: string, most: number): Promise<Standing[]> {
  const { governance } = services.gate;
  const signer = { governance, actor: person, time: currentTime(services) };
  const waiting: Standing[] = [];
  for (const { index, system, terms } of await liveRequests(services, person)) {
    if (termsFor(signer, { system: system ?? "", terms }).length === 0) continue;
    const standing = await readStanding(services, index);
    if (faultOfSigner({ ...signer, time: standing.time }, standing.request, "approve") === undefined)
      waiting.push(standing);
    if (waiting.length === most) break;
  }
  return waiting;
}

async function itemOf(services: Services, person: string, standing: Standing): Promise<QueueItem> {
  const { opened } = standing.request;
  const clearance = createRequestReader(services, person).clearance(opened.body.system);
  const cleared = opened.body.arguments.flatMap(({ name, content, from }) =>
    content !== undefined && isWithin(confidentialityOf(from), clearance) ? [{ name, commitment: content }] : [],
  );
  const openings = await services.log.content(cleared.map(({ commitment }) => ({ at: opened.body.call, commitment })));
  const previews = cleared.flatMap(({ name, commitment }) => {
    const opening = openings.get(commitment);
    if (!opening) return [];
    const whole = shownText(opening.content as Json);
    const text = whole.length > PREVIEW_LENGTH ? `${whole.slice(0, PREVIEW_LENGTH).toWellFormed()}…` : whole;
    return [[name, { text, lookAlikes: inspectCharacters(text, true).lookAlikes }]];
  });
  const { quorums } = quorumProgress(services.gate.governance, standing);
  return { opened, quorums, previews: Object.fromEntries(previews) };
}

export const previewRequests = (services: Services, person: string, waiting: readonly Standing[]) =>
  Promise.all(waiting.map((standing) => itemOf(services, person, standing)));
