import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { idOf } from "../cli/demo/cast.ts";
import { dependencyGraphOf } from "../gate-worker/forensics/trace/dependency-graph.ts";
import { inquire } from "../gate-worker/queries/inquiry.ts";
import { readerOf } from "../gate-worker/queries/reader.ts";
import type { Benchmark } from "./figure.ts";
import { AUDITOR, fillHistory } from "./history.ts";
import { onLedger, Stage } from "./speed/stage.ts";

const EVENTS = 100_000;

function bytesInUse(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc(); gc()");
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** What an event costs on the disk, with indexes, and in the explorer's memory. docs/operations.md sizes by these. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    await fillHistory(ledger, EVENTS * scale);
    await onLedger(ledger, async (services) => {
      const { size } = services.log.head;
      const tables = await services.database.sql<{ name: string; bytes: number }[]>`
        select tablename as name, pg_total_relation_size(tablename::regclass)::float8 as bytes
        from pg_tables where schemaname = current_schema() order by bytes desc`;
      report({ name: "events", value: size });
      for (const { name, bytes } of tables) report({ name: `bytes an event, ${name}`, value: bytes / size });

      const before = bytesInUse();
      await dependencyGraphOf(await inquire(services, readerOf(services, idOf(services, AUDITOR))));
      report({ name: "bytes an event, indexes in memory", value: (bytesInUse() - before) / size });
    });
  });
