import { sql } from "drizzle-orm";
import { webhookDeliveries, webhookPosition } from "../../../db/schema/webhooks.ts";
import { assumeEvent } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import type { Endpoint } from "./endpoint.ts";
import { listNotices } from "./notices.ts";

/**
 * Follows the ledger from the stored position, and queues what is to be announced. The position moves only after the
 * rows are in, and a row is known by its event, so a crash or a second instance neither loses nor doubles one.
 */
export async function enqueueNotices({ database, log }: Services, { since }: Endpoint): Promise<void> {
  const { drizzle } = database;
  const [stored] = await drizzle.select().from(webhookPosition);
  let position = Math.max(stored?.position ?? 0, since);
  const { size } = log.head;
  if (position >= size) return;

  for await (const leaves of log.read(position, size)) {
    const rows = leaves.map(assumeEvent).flatMap((event) =>
      listNotices(event).map(({ type, time }) => ({
        event: event.index,
        type,
        due: time,
        state: "waiting" as const,
      })),
    );
    if (rows.length > 0) await drizzle.insert(webhookDeliveries).values(rows).onConflictDoNothing();
    position += leaves.length;
    await drizzle
      .insert(webhookPosition)
      .values({ position })
      .onConflictDoUpdate({
        target: webhookPosition.single,
        set: { position: sql`greatest(${webhookPosition.position}, excluded.position)` },
      });
  }
}
