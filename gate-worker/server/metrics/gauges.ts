import { and, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { Gauge, type Registry } from "prom-client";
import { query } from "../../../db/query.ts";
import { workerPosition } from "../../../db/schema/projections.ts";
import { webhookDeliveries } from "../../../db/schema/webhooks.ts";
import type { Services } from "../../core/index.ts";
import { ANCHORERS, mirrorStatus, readCheckResults, readCheckStatus } from "../../integrity/index.ts";

/** Read at each scrape. One that cannot be read is NaN, so that a scrape still answers while the database is down. */
export function addGauge(
  registry: Registry,
  name: string,
  help: string,
  read: () => PromiseLike<number> | number,
): void {
  new Gauge({
    name,
    help,
    registers: [registry],
    async collect() {
      try {
        this.set(await read());
      } catch {
        this.set(Number.NaN);
      }
    },
  });
}

export function addGauges(registry: Registry, services: Services): void {
  const { log, gate, database } = services;
  const gauge = addGauge.bind(undefined, registry);
  const queries = query(database.urgent);
  const readPosition = async (value: SQL) =>
    (await queries.select({ value: value.mapWith(Number) }).from(workerPosition))[0]?.value ?? 0;

  gauge("flowledger_ready", "1 if a decision can be recorded now, as /readyz says.", () =>
    gate.record(() => 1).catch(() => 0),
  );
  gauge("flowledger_log_size", "Events in the log.", () => log.head.size);
  gauge("flowledger_worker_lag_events", "Events that the worker has not replayed yet.", async () => {
    const { size } = log.head;
    return Math.max(0, size - (await readPosition(sql`${workerPosition.size}`)));
  });
  gauge("flowledger_replay_divergences", "Faulty events that the worker has found in the whole log.", () =>
    readPosition(sql`${workerPosition.state}::json ->> 'faults'`),
  );
  gauge("flowledger_anchoring_overdue", "1 if anchoring as a whole is past its deadline.", () =>
    Number(ANCHORERS.get(services)?.isOverdue),
  );
  gauge("flowledger_check_failed", "1 if a check found damage, and no full check has passed since.", async () => {
    const { failed, unreadable } = await readCheckStatus(services);
    return failed || unreadable ? 1 : 0;
  });
  gauge("flowledger_check_passed_timestamp_seconds", "When the last full check that counts began, or 0.", async () => {
    const { passed } = await readCheckResults(services);
    return passed ? Date.parse(passed.body.began) / 1000 : 0;
  });
  gauge("flowledger_check_remaining_events", "Events that the full check under way has not reached.", async () => {
    const { running } = await readCheckStatus(services);
    return running ? running.total - running.done : 0;
  });
  gauge("flowledger_mirror_lag_events", "Events that the mirror lacks. NaN where no mirror is set.", async () => {
    return (await mirrorStatus(services))?.lag ?? Number.NaN;
  });
  gauge("flowledger_webhooks_retrying", "Notifications that have failed, and will be tried again.", () =>
    queries.$count(
      webhookDeliveries,
      and(eq(webhookDeliveries.state, "waiting"), isNotNull(webhookDeliveries.problem)),
    ),
  );
  gauge("process_resident_memory_bytes", "Resident memory of the gate's process.", () => process.memoryUsage.rss());
}
