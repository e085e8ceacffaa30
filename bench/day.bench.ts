import { join } from "node:path";
import { flowledger } from "../e2e/cli.testing.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { indexSubjects, previewErasure } from "../gate-worker/compliance/index.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import { checkInFull } from "../gate-worker/integrity/index.ts";
import { catchUp } from "../gate-worker/worker/catch-up.ts";
import { timeVisit } from "./explorer-client.ts";
import { signedIn } from "./explorer-pages.ts";
import type { Benchmark } from "./figure.ts";
import { AUDITOR, DAY_MS, fillHistory, SUBJECT } from "./history.ts";
import { takeLedger } from "./kept-ledger.ts";
import { megabytesOf } from "./speed/growth-memory.ts";
import { type Ledger, onLedger, Stage } from "./stage.ts";
import { inTurns, median, millisecondsOf, turnsAt } from "./turns.ts";

const EVENTS_A_DAY = 10_000;
const [YOUNG_DAYS, OLD_DAYS] = [30, 300];
const MOST_GROWTH = 1.5;

/** `build` only writes the ledgers, for a later run on a quiet machine. */
export const PARTS = ["build"];

/** What a server that had been running all those days would have done. */
async function keepUp(services: Services): Promise<void> {
  await catchUp(services);
  await indexSubjects(services);
}

const takeDays = (stage: Stage, days: number, scale: number, kept: string | undefined) =>
  takeLedger(stage, kept && join(kept, `${days}-days`), async (ledger) => {
    await fillHistory(ledger, days * EVENTS_A_DAY * scale, days);
    await onLedger(ledger, (services) => keepUp(services).then(() => checkInFull(services)));
  });

async function admit(services: Services) {
  const { secret } = await createKey(services, CONSOLE, { name: "Benchmark", rights: ["audit"] });
  const auditor = await signedIn(services, AUDITOR);
  await keepUp(services);
  await services.database.sql`vacuum analyze`;
  return { auditor, authorization: `Bearer ${secret}` };
}

/** In this process, because the time to start a command would hide the search's. */
async function timeSubjectSearch(services: Services): Promise<number> {
  const start = performance.now();
  const { places } = await previewErasure(services, CONSOLE, {
    target: { cause: "subject", identifiers: [SUBJECT.person] },
  });
  const elapsed = performance.now() - start;
  const runs = new Set(places.flatMap(({ run }) => run ?? []));
  if (runs.size !== SUBJECT.runs.length) throw new Error(`The subject was found in ${runs.size} runs.`);
  return elapsed;
}

/** Starts a server, and asks each question once: so no answer is in its caches. Each turn is about another day. */
async function createAsker(stage: Stage, ledger: Ledger) {
  const { auditor, authorization } = await onLedger(ledger, admit);
  let turn = 0;
  return async () => {
    const day = new Date(Date.now() - (2 + 4 * turn++) * DAY_MS).toISOString().slice(0, 10);
    const start = performance.now();
    const { url, pid, stop } = await stage.serve(ledger);
    const startUp = performance.now() - start;

    async function addUp(query: string): Promise<void> {
      const response = await fetch(`${url}/v1/audit/totals?${new URLSearchParams({ query })}`, {
        headers: { authorization },
      });
      if (!response.ok) throw new Error(`The totals were not answered: ${await response.text()}`);
      if ((await response.json()).pending > 0) await addUp(query);
    }
    async function makeReport(): Promise<void> {
      const flags = ["--system", "payables", "--from", day, "--to", day, "--out", join(ledger.folder, `${day}.zip`)];
      const { status, stderr } = await flowledger(ledger, ["report", ...flags]);
      if (status !== 0) throw new Error(`The report was not made: ${stderr}`);
    }
    const headers = { ...auditor.headers, "content-type": "application/x-www-form-urlencoded" };
    const pack = { method: "POST", headers, body: String(new URLSearchParams({ from: day, to: day })) };

    const costs = {
      "start-up, ms": startUp,
      "the first page, ms": await timeVisit(url, { path: "/", request: auditor }),
      "the first list of calls, ms": await timeVisit(url, { path: "/calls", request: auditor }),
      "the first totals, of a day, ms": await millisecondsOf(() => addUp(`on:${day}`)),
      "the first totals, of all time, ms": await millisecondsOf(() => addUp("")),
      "a day's report, ms": await millisecondsOf(makeReport),
      "a day's pack, ms": await timeVisit(url, { path: "/integrity/pack", request: pack }),
      "memory of both processes after these, MB": megabytesOf(pid),
    };
    await stop();
    return { ...costs, "a search for a subject, ms": await onLedger(ledger, timeSubjectSearch) };
  };
}

/** The same questions, of a log of 30 days and of one of 300, with the same traffic on each day. */
export const run: Benchmark = (report, scale, only, kept) =>
  Stage.with(async (stage) => {
    if (only && !kept) throw new Error("Name the folder for the ledgers with --keep.");
    const younger = await takeDays(stage, YOUNG_DAYS, scale, kept);
    const older = await takeDays(stage, OLD_DAYS, scale, kept);
    if (only === "build") return;

    const askers = { young: await createAsker(stage, younger), old: await createAsker(stage, older) };
    const { young, old } = await inTurns(turnsAt(Math.min(1, scale), 1, 5), askers);
    for (const name of Object.keys(old[0] ?? {}) as (keyof (typeof old)[0])[]) {
      const [before, after] = [median(young.map((costs) => costs[name])), median(old.map((costs) => costs[name]))];
      report({ name: `${name}, ${OLD_DAYS} days`, value: after });
      report({ name: `${name}, ${OLD_DAYS} days / ${YOUNG_DAYS}`, value: after / before, atMost: MOST_GROWTH });
    }
  });
