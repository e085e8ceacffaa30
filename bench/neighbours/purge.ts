import { setTimeout } from "node:timers/promises";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { indexSubjects } from "../../gate-worker/compliance/index.ts";
import { setProfile } from "../../gate-worker/compliance/profile.ts";
import type { Services } from "../../gate-worker/core/services.ts";
import { catchUp } from "../../gate-worker/worker/catch-up.ts";
import type { Benchmark } from "../figure.ts";
import { addPayingRuns, payStepByStep } from "../paying-runs.ts";
import { setUpPayables } from "../speed/payer.ts";
import { onLedger, Stage } from "../stage.ts";
import { compare, Scene } from "./scene.ts";

const RUNS = 2000;
/** Its details and prompt, and for each of three invoices a path, a text and three arguments. */
const FEWEST_ITEMS_PER_RUN = 17;
const AGE_MS = 240 * 86_400_000;
/** The purge reads before its first commit, so its window starts this much earlier. */
const LEAD_MS = 500;
const PATIENCE_MS = 300_000;

async function writeOldRuns(services: Services, runs: number): Promise<void> {
  await setUpPayables(services);
  const profile = { purpose: "Paying invoices", riskClass: null, retentionMonths: 6 };
  await setProfile(services, CONSOLE, "treasury", profile, { accepted: 6 });
  await addPayingRuns(services, runs, payStepByStep);
  await catchUp(services);
  await indexSubjects(services);
}

/** The server's own purge, which starts a minute after it does. The windows alone lie before and after it. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const [ledger, runs] = [await stage.ledger(), Math.ceil(RUNS * scale)];
    await onLedger(
      ledger,
      (services) => writeOldRuns(services, runs),
      () => Date.now() - AGE_MS,
    );
    const sql = stage.sql(ledger);
    await sql`vacuum analyze`;
    const scene = await Scene.open(stage, ledger);

    let [size, first, last, items] = [Number((await sql`select size from head`)[0]?.size), 0, 0, 0];
    const waits = await scene.quiet.payDuring(async () => {
      for (const end = Date.now() + PATIENCE_MS; last === 0; await setTimeout(500)) {
        if (Date.now() > end) throw new Error("The purge did not end.");
        const rows = await sql`
          select index, case when stream not like 'run/%' then leaf end as leaf from events
          where index >= ${size} order by index`;
        size += rows.length;
        for (const { type, time, body } of rows.flatMap(({ leaf }) => (leaf ? JSON.parse(String(leaf)) : []))) {
          if (type === "content.erased") first ||= Date.parse(time) - LEAD_MS;
          if (type === "retention.applied") [last, items] = [Date.parse(time), body.items];
        }
      }
    });
    await scene.settle();
    const beforeMs = Math.min((last - first) / 2, first - LEAD_MS - (waits[0]?.at ?? first));
    const before = waits.filter(({ at }) => at >= first - beforeMs - LEAD_MS && at < first - LEAD_MS);
    const after = await scene.quiet.payDuring(() => setTimeout(last - first - beforeMs));
    const beside = waits.filter(({ at }) => at >= first && at <= last);

    const row = `a purge of ${runs} runs`;
    report({ name: `${row}: items erased`, value: items, atLeast: runs * FEWEST_ITEMS_PER_RUN });
    report({ name: `${row}: seconds`, value: (last - first) / 1000 });
    for (const figure of compare(row, [{ alone: [...before, ...after], beside }])) report(figure);
  });
