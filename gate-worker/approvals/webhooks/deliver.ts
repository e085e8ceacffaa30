import { and, eq, lt, lte, ne, sql } from "drizzle-orm";
import { webhookDeliveries as deliveries } from "../../../db/schema/webhooks.ts";
import { assumeEvent } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import { readStanding } from "../standing.ts";
import type { Endpoint } from "./endpoint.ts";
import { listNotices, type Notice, REMINDER } from "./notices.ts";
import { postNotice, TIMEOUT_MS } from "./post.ts";

export type Delivery = typeof deliveries.$inferSelect;

/** The pause after each failed attempt: about a day in all. */
export const RETRY_SECONDS = [5, 30, 120, 600, 1800, 3600, 7200, 18_000, 54_000];
/** How long a claimed message is one instance's alone. If that instance dies, it comes due again. */
const CLAIM_MS = 4 * TIMEOUT_MS;
const AT_ONCE = 8;
const KEPT_MS = 30 * 24 * 3600 * 1000;

function claimDue({ database: { drizzle }, clock }: Services): Promise<Delivery[]> {
  const due = drizzle
    .select({ event: deliveries.event, type: deliveries.type })
    .from(deliveries)
    .where(and(eq(deliveries.state, "waiting"), lte(deliveries.due, clock())))
    .orderBy(deliveries.due)
    .limit(AT_ONCE)
    .for("update", { skipLocked: true });
  return drizzle
    .update(deliveries)
    .set({ due: clock() + CLAIM_MS, attempts: sql`${deliveries.attempts} + 1` })
    .where(sql`(${deliveries.event}, ${deliveries.type}) in ${due}`)
    .returning();
}

/** Nothing, if the ledger does not bear the row out, or there is no longer anything to remind of. */
async function noticeFor(services: Services, endpoint: Endpoint, row: Delivery): Promise<Notice | undefined> {
  const { log } = services;
  const size = row.event < log.head.size ? log.head.size : (await log.refresh()).size;
  if (row.event < endpoint.since || row.event >= size) return undefined;
  if (row.type === REMINDER && (await readStanding(services, row.event)).status !== "open") return undefined;
  const events = (await log.leaves([row.event])).map(assumeEvent);
  return events.flatMap(listNotices).find(({ type }) => type === row.type);
}

async function attempt(services: Services, endpoint: Endpoint, row: Delivery, stopping?: AbortSignal) {
  const notice = await noticeFor(services, endpoint, row);
  if (!notice) return { state: "dropped", due: services.clock() } as const;
  // A successor uses the indexes of lost events again, and its messages must not pass for repeats.
  const id = `msg_${services.pseudonyms.of("webhook", `${services.log.origin} ${row.event} ${row.type}`)}`;
  const problem = await postNotice(services, endpoint, { id, notice }, stopping);
  const now = services.clock();
  if (problem === undefined) return { state: "delivered", due: now, problem: null } as const;
  if (stopping?.aborted) return { due: now, attempts: row.attempts - 1 };
  const pause = RETRY_SECONDS[row.attempts - 1];
  return pause === undefined ? ({ state: "failed", due: now, problem } as const) : { due: now + pause * 1000, problem };
}

/** Sends what is due, at least once. A message keeps its id through every attempt. */
export async function deliverDue(services: Services, endpoint: Endpoint, stopping?: AbortSignal): Promise<number> {
  const { drizzle } = services.database;
  const rows = await claimDue(services);
  const send = async (row: Delivery) => {
    const outcome = await attempt(services, endpoint, row, stopping);
    await drizzle
      .update(deliveries)
      .set(outcome)
      .where(and(eq(deliveries.event, row.event), eq(deliveries.type, row.type)));
  };
  const failed = (await Promise.allSettled(rows.map(send))).find((result) => result.status === "rejected");
  if (failed) throw failed.reason;
  if (rows.length === 0) return 0;
  await drizzle
    .delete(deliveries)
    .where(and(ne(deliveries.state, "waiting"), lt(deliveries.due, services.clock() - KEPT_MS)));
  return rows.length;
}
