import { randomUUID } from "node:crypto";
import { and, desc, gt, gte, ne } from "drizzle-orm";
import { webhookDeliveries as deliveries } from "../../../db/schema/webhooks.ts";
import { requireRole } from "../../../flow/governance/authority.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { readEndpoint } from "./endpoint.ts";
import { postNotice } from "./post.ts";

const DELIVERIES_SHOWN = 25;

function adminsEndpoint(services: Services, actor: string) {
  requireRole(services.gate.governance, { actor, time: currentTime(services) }, ["admin"]);
  return readEndpoint(services);
}

/** What an admin is shown. Of the address only the origin, since its path may be a secret. */
export async function webhookOverview(services: Services, actor: string) {
  const endpoint = await adminsEndpoint(services, actor);
  if (!endpoint) return undefined;
  const latest = await services.database.drizzle
    .select()
    .from(deliveries)
    .where(and(gte(deliveries.event, endpoint.since), gt(deliveries.attempts, 0), ne(deliveries.state, "dropped")))
    .orderBy(desc(deliveries.event), desc(deliveries.due))
    .limit(DELIVERIES_SHOWN);
  return { origin: new URL(endpoint.url).origin, format: endpoint.format, set: endpoint.set, latest };
}

export async function sendTestNotice(services: Services, actor: string): Promise<void> {
  const endpoint = await adminsEndpoint(services, actor);
  if (!endpoint) throw new Refusal("conflict", "No webhook is set.");
  const sentence = "This is a test. Requests for a signature will be announced here.";
  const notice = { type: "webhook.tested", time: services.clock(), sentence, path: "/approvals", data: {} };
  const problem = await postNotice(services, endpoint, { id: `msg_${randomUUID()}`, notice });
  if (problem) throw new Refusal("conflict", `The test was not delivered. ${problem}`);
}
