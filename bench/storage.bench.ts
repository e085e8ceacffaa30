import { setTimeout } from "node:timers/promises";
import { personId } from "../cli/demo/cast.ts";
import { traceFrom } from "../gate-worker/audit/forensics/trace/trace.ts";
import { createReader } from "../gate-worker/audit/queries/reader.ts";
import type { Services } from "../gate-worker/core/services.ts";
import type { Benchmark } from "./figure.ts";
import { collectGarbage } from "./garbage.ts";
import { AUDITOR, fillHistory } from "./history.ts";
import { type Ledger, onLedger, Stage } from "./stage.ts";

const EVENTS = 100_000;

/** Buffers, and what a timer holds, are freed only a while after a collection. */
async function bytesInUse(): Promise<number> {
  for (let round = 0; round < 3; round += 1) await setTimeout(500, collectGarbage());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Every run reads this source, so its trace loads every period. */
async function loadIndexes(services: Services): Promise<void> {
  await traceFrom(services, createReader(services, personId(services, AUDITOR)), "read_invoice");
}

/** Of a second copy of the explorer's indexes, so that the code and what was left of the filling do not count. */
async function indexBytes(ledger: Ledger, first: Services): Promise<number> {
  await loadIndexes(first);
  return onLedger(ledger, async (second) => {
    const before = await bytesInUse();
    await loadIndexes(second);
    return (await bytesInUse()) - before;
  });
}

/** What an event costs on the disk, with indexes, and in the explorer's memory. docs/operations.md sizes by these. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    await fillHistory(ledger, EVENTS * scale);
    await onLedger(ledger, async (services) => {
      const { sql } = services.database;
      const { size } = services.log.head;
      const [{ log, vault, all }] = await sql<[{ log: number; vault: number; all: number }]>`
        select sum(bytes) filter (where tablename ~ '^(events_[0-9]+|stream_marks|tree_nodes)$')::float8 as log,
          sum(bytes) filter (where tablename ~ '^vault_[0-9]+$')::float8 as vault, sum(bytes)::float8 as all
        from pg_tables, pg_total_relation_size(tablename::regclass) bytes where schemaname = current_schema()`;
      report({ name: "bytes an event, the log", value: log / size });
      report({ name: "bytes an event, the vault", value: vault / size });
      report({ name: "bytes an event, projections and the rest", value: (all - log - vault) / size });
      report({ name: "bytes an event, indexes in memory", value: (await indexBytes(ledger, services)) / size });

      // The history is written without idempotency keys. These rows have the size and the random order of real ones.
      await sql`insert into idempotency_keys (key, first, count, request, mac) select hash, index, 1, hash, hash from events`;
      const [{ keys }] = await sql<
        [{ keys: number }]
      >`select pg_total_relation_size('idempotency_keys')::float8 as keys`;
      report({ name: "bytes an idempotency key", value: keys / size });
    });
  });
