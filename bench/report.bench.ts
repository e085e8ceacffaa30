import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { EMBEDDED, POSTGRES, type TestPlace, withoutPostgres } from "../db/database.testing.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { decideCalls } from "../gate-worker/agents/runs/calls.ts";
import { closeRun, openRun } from "../gate-worker/agents/runs/lifecycle.ts";
import { makeReport } from "../gate-worker/compliance/reports/make-report.ts";
import { orderReport } from "../gate-worker/compliance/reports/orders.ts";
import type { Session } from "../gate-worker/core/gate/session.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { WitnessFolder } from "../ledger/witness/folder.ts";
import { fillLog } from "./evidence-log.ts";
import type { Benchmark, Figure } from "./figure.ts";

const EVENTS = 1_000_000;
const MAX_MEGABYTES = 500;
const SYSTEM = "payables";
const BIN = fileURLToPath(new URL("../cli/flowledger.js", import.meta.url));

const CALL_EVERY_MS = 50;
const IDLE_MS = 5000;

/** Work that held the gate up would make some decision wait for a whole stage, which is a tenth of the report or more. */
const MAX_SHARE_WAITED = 0.02;

type Report = (figure: Figure) => void;

/** The built command, as a user runs it. Its peak and that of the process that lays out the PDF are added up. */
async function measureCommand({ folder, url = "" }: TestPlace, events: number, report: Report): Promise<void> {
  const [out, peaks] = [join(folder, "report.zip"), join(folder, "peaks")];
  const notePeak = `import{appendFileSync as a}from'fs';process.on('exit',()=>a(${JSON.stringify(peaks)},process.resourceUsage().maxRSS+' '))`;
  const env = {
    ...process.env,
    DATABASE_URL: url,
    NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(notePeak)}`,
  };
  const start = performance.now();
  await promisify(execFile)(process.execPath, [BIN, "report", "--out", out, "--data", folder], { env });
  const seconds = (performance.now() - start) / 1000;
  const [layout = 0, command = 0] = readFileSync(peaks, "utf8")
    .split(" ")
    .map((kilobytes) => (Number(kilobytes) * 1024) / 1e6);
  report({ name: "events", value: events });
  report({ name: "report, seconds", value: seconds });
  report({ name: "zip, MB", value: statSync(out).size / 1e6 });
  report({ name: "the command, peak MB", value: command });
  report({ name: "its PDF process, peak MB", value: layout });
  // The embedded database lives in the command's own process, and takes most of the target by itself.
  report({ name: "both, peak MB", value: command + layout, ...(url === "" ? {} : { atMost: MAX_MEGABYTES }) });
}

/** Calls come at a fixed pace, and each is timed from when it was due, so a stalled thread counts in full. Sorted. */
async function waitsDuring(services: Services, work: Promise<unknown>): Promise<number[]> {
  const [actor = ""] = services.gate.governance.keys.keys();
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
  });
  const waits: Promise<number>[] = [];
  for (let due = performance.now(); !isDone; due += CALL_EVERY_MS) {
    await setTimeout(Math.max(0, due - performance.now()));
    const run = `r_${randomBytes(16).toString("base64url")}`;
    const decide = (session: Session) => {
      openRun(services, session, run, { system: SYSTEM, imported: false, context: "complete" });
      decideCalls(session, run, [{ tool: "read_invoice", arguments: { path: "1.pdf" } }], {});
      closeRun(session, run);
    };
    const since = Math.min(due, performance.now());
    waits.push(
      services.gate
        .inRun({ run, actor, opens: SYSTEM, work: decide, reply() {} })
        .then(() => performance.now() - since),
    );
  }
  await done;
  return (await Promise.all(waits)).sort((one, other) => one - other);
}

async function measureGate(services: Services, report: Report): Promise<void> {
  const idle = await waitsDuring(services, setTimeout(IDLE_MS));
  const start = performance.now();
  const making = makeReport(services, await orderReport(services, CONSOLE, {}));
  const busy = await waitsDuring(services, making);
  const elapsed = performance.now() - start;
  if ((await making).type !== "report.made") throw new Error("The report was not made.");
  for (const [name, waits] of Object.entries({ idle, "during a report": busy })) {
    for (const percent of [50, 99, 100]) {
      report({
        name: `a decision ${name}, p${percent} ms`,
        value: waits[Math.ceil((waits.length * percent) / 100) - 1] ?? 0,
      });
    }
  }
  report({
    name: "the longest wait, as a share of the report's time",
    value: (busy.at(-1) ?? 0) / elapsed,
    atMost: MAX_SHARE_WAITED,
  });
}

/** On a Postgres server of its own. With EMBEDDED=1, or where Postgres is not installed, on the embedded database. */
export const run: Benchmark = async (reportAs, scale) => {
  const kind = withoutPostgres || process.env.EMBEDDED ? EMBEDDED : POSTGRES;
  const report: Report = (figure) => reportAs({ ...figure, name: `${kind.name}: ${figure.name}` });
  const place = await kind.place();
  const { folder, url = "" } = place;
  const withLog = <Result>(work: (services: Services) => Promise<Result>) =>
    withDatabase(folder, (database) => withServices({ folder, database }, work), url);
  try {
    const events = await withLog(async (services) => {
      await fillLog(services, await WitnessFolder.open(join(folder, "witness")), Math.ceil(EVENTS * scale));
      return services.log.head.size;
    });
    await measureCommand(place, events, report);
    await withLog((services) => measureGate(services, report));
  } finally {
    await place.destroy();
  }
};
