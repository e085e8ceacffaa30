import { indexSubjects } from "../gate-worker/compliance/index.ts";
import type { Benchmark } from "./figure.ts";
import { fillHistory } from "./history.ts";
import { onLedger, Stage } from "./stage.ts";

const EVENTS = 100_000;

/** What an event costs on the disk, with indexes. docs/operations.md sizes by these. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    await fillHistory(ledger, EVENTS * scale);
    await onLedger(ledger, async (services) => {
      await indexSubjects(services);
      const { sql } = services.database;
      const { size } = services.log.head;
      const [{ log, vault, all }] = await sql<[{ log: number; vault: number; all: number }]>`
        select sum(bytes) filter (where tablename ~ '^(events_[0-9]+|stream_marks|tree_nodes)$')::float8 as log,
          sum(bytes) filter (where tablename ~ '^vault_[0-9]+$')::float8 as vault, sum(bytes)::float8 as all
        from pg_tables, pg_total_relation_size(tablename::regclass) bytes where schemaname = current_schema()`;
      report({ name: "bytes an event, the log", value: log / size });
      report({ name: "bytes an event, the vault", value: vault / size });
      report({ name: "bytes an event, projections and the rest", value: (all - log - vault) / size });

      // The history is written without idempotency keys. These rows have the size and the random order of real ones.
      await sql`
        insert into idempotency_keys (key, first, count, request, mac, expires, dated)
        select hash, index, 1, hash, hash, ${Date.now()}::bigint + index, true from events`;
      const [{ keys }] = await sql<
        [{ keys: number }]
      >`select pg_total_relation_size('idempotency_keys')::float8 as keys`;
      report({ name: "bytes an idempotency key", value: keys / size });
    });
  });
