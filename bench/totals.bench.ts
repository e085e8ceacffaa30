import { composeIBAN } from "ibantools";
import { openDatabase } from "../db/open.ts";
import { listPath, POLICY_PATH } from "../flow/change/tree.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { listDraws } from "../flow/examine/draws.ts";
import { createApp } from "../gate-worker/core/api/app.ts";
import { openServices } from "../gate-worker/core/open-services.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { Changes } from "../gate-worker/core/tallies/changes.ts";
import { PageReader } from "../gate-worker/core/tallies/pages.ts";
import { StoredRoot } from "../gate-worker/core/tallies/root.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import { createSystem } from "../gate-worker/governance/systems.ts";
import { GATE_FEATURES } from "../gate-worker/server/gate-features.ts";
import type { Benchmark } from "./figure.ts";
import { Stage } from "./stage.ts";
import { inTurns, median, millisecondsOf, quantile } from "./turns.ts";

const [FEW, ROWS, COUNTED] = [10, 500_000, 1_000_000];
const SUPPLIERS = 5000;
const DAY_MS = 86_400_000;
/** The earlier calls are spread over more than the sums' window, so that its edge lies among them. */
const HISTORY_MS = 40 * DAY_MS;
const CALLS_PER_RUN = 100;
/** Enough for the tallies to be saved at least once while decisions are timed. */
const TURNS = { warmUp: 2, turns: 50 };

const POLICY = `source invoice: untrusted internal
list orders: trusted internal { number: Text, iban: IBAN, amount: Amount }
tool pay(order: Text, invoice: Text, iban: IBAN, amount: Amount) up to internal returns untrusted internal
allow any -> pay.* when some o in orders has (o.number == order and o.iban == iban and amount <= o.amount)
once pay by invoice within 400d
limit sum of pay.amount to 900000000.00 EUR per 30d by iban
limit count of pay to 900000000 per 30d`;

const IBANS = Array.from({ length: SUPPLIERS }, (_, number) =>
  composeIBAN({ countryCode: "DE", bban: `37040044${String(number).padStart(10, "0")}` }),
);

const payment = (row: number, invoice: string) => ({
  order: `A-${row}`,
  invoice,
  iban: IBANS[row % SUPPLIERS] ?? "",
  amount: "99.00 EUR",
});

async function connectTo(services: Services, secret: string) {
  const app = createApp(services, GATE_FEATURES);
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
  async function post(path: string, body: object) {
    const response = await app.request(`/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  const { run } = await post("/runs", { context: "complete" });
  await post(`/runs/${run}/sources`, { source: "invoice", content: "An invoice" });
  const decide = async (passed: object): Promise<string> => {
    const [decision] = (await post(`/runs/${run}/calls`, { calls: [{ tool: "pay", arguments: passed }] })).decisions;
    return decision.block?.check ?? decision.verdict;
  };
  return { run: run as string, decide };
}

/**
 * Saves the tallies that so many earlier calls would have left, through the code that saves them. The calls get no
 * leaves, which would take many minutes and which no decision reads. Their numbers are negative, and so come first.
 */
async function countEarlierCalls(services: Services, run: string, actor: string, rows: number, calls: number) {
  const { gate, log, database, tallies } = services;
  const changes = new Changes();
  const start = Date.now() - HISTORY_MS;
  await gate.inRun({
    run,
    actor,
    readsOnly: true,
    reply: () => undefined,
    work(session) {
      const evidence = session.evidence(run, "call.decided");
      const drawsFor = (row: number) => {
        const passed = Object.entries(payment(row, "EARLIER")).map(([name, value]) => ({
          name,
          content: session.commit(value),
        }));
        const draws = listDraws(evidence, { tool: "pay", arguments: passed, choice: {}, position: 0 });
        return draws.map(({ counter, units }) => ({ counter, units, token: tallies.cipher.tokenFor(counter) }));
      };
      const bySupplier = Array.from({ length: Math.min(rows, SUPPLIERS) }, (_, row) => drawsFor(row));
      for (let number = 0; number < calls; number++) {
        const [call, time] = [number - calls, start + Math.floor((HISTORY_MS * number) / calls)];
        for (const { counter, units, token: shared } of bySupplier[number % bySupplier.length] ?? []) {
          const key = counter.key.replace("EARLIER", `EARLIER${number}`);
          const token = key === counter.key ? shared : tallies.cipher.tokenFor({ ...counter, key });
          const change = { at: call, call, time, units };
          if (!changes.byToken.get(token)?.push(change)) changes.byToken.set(token, [change]);
        }
      }
    },
  });
  const { root: page, pages } = await new PageReader(tallies.pages).rewrite(null, changes);
  if (!(await new StoredRoot(database, log).replace(undefined, { size: log.head.size, page }, pages)))
    throw new Error("The tallies were not saved");
}

/** Returns a function that pays in a new run, and gives the time of each decision in milliseconds. */
async function setUp(stage: Stage, rows: number, calls: number) {
  const { folder, url } = await stage.ledger();
  const database = await openDatabase({ url, folder });
  stage.afterwards(() => database.close());
  const open = () => openServices({ folder, database, publicUrl: "http://localhost" });
  const first = await open();
  const orders = Array.from({ length: rows }, (_, row) => `A-${row},${IBANS[row % SUPPLIERS]},100.00 EUR\n`);
  const files = new Map([
    [POLICY_PATH, POLICY],
    [listPath("orders"), `number,iban,amount\n${orders.join("")}`],
  ]);
  await createSystem(first, CONSOLE, { name: "orders", mode: "enforce", files });
  const { id, secret } = await createKey(first, CONSOLE, { name: "Benchmark", rights: ["gate:orders"] });
  await countEarlierCalls(first, (await connectTo(first, secret)).run, id, rows, calls);
  await first.log.close();

  // Opened anew, so that no page of the tallies is in memory.
  const opening = open();
  const startUp = await millisecondsOf(() => opening);
  const services = await opening;
  stage.afterwards(() => services.log.close());
  const repeat = await (await connectTo(services, secret)).decide(payment(0, `EARLIER${calls - 1}`));
  if (repeat !== "once") throw new Error(`The earlier calls were not counted: a repeat gave ${repeat}`);

  let serial = 0;
  async function pay(): Promise<number[]> {
    const { decide } = await connectTo(services, secret);
    const times: number[] = [];
    const payOnce = async () => {
      const verdict = await decide(payment((++serial * 7919) % rows, `NEW${serial}`));
      if (verdict !== "allow") throw new Error(`A payment was blocked: ${verdict}`);
    };
    for (let call = 0; call < CALLS_PER_RUN; call++) times.push(await millisecondsOf(payOnce));
    // A save must not slow the other side's turn, and so flatter the ratio.
    const saving = await millisecondsOf(() => services.tallies.settled());
    return times.map((time, call) => (call === 0 ? time + saving : time));
  }
  return { pay, startUp };
}

/** Whole decisions, one at a time, from the request to the commit on Postgres. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const began = performance.now();
    const few = await setUp(stage, FEW, FEW);
    const many = await setUp(stage, Math.ceil(ROWS * scale), Math.ceil(COUNTED * scale));
    report({ name: "setting up, seconds", value: (performance.now() - began) / 1000 });
    report({ name: "start-up with 10 counted calls, ms", value: few.startUp });
    report({ name: "start-up with many, ms", value: many.startUp });
    const turns = { ...TURNS, turns: Math.max(5, Math.ceil(TURNS.turns * scale)) };
    const times = await inTurns(turns, { few: few.pay, many: many.pay });
    const [small, large] = [times.few.flat(), times.many.flat()];
    const mean = (samples: number[]) => samples.reduce((sum, time) => sum + time, 0) / samples.length;
    report({ name: "a decision with 10 rows and 10 counted calls, median ms", value: median(small) });
    report({ name: "a decision with many of each, median ms", value: median(large) });
    report({ name: "many / few, median", value: median(large) / median(small), atMost: 2 });
    report({ name: "many / few, mean, with saving the tallies", value: mean(large) / mean(small), atMost: 2 });
    report({ name: "many / few, 99th percentile", value: quantile(large, 0.99) / quantile(small, 0.99) });
  });
