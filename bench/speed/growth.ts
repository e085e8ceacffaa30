import type { LogReader } from "../../ledger/log.ts";
import type { Benchmark, Figure } from "../figure.ts";
import { onLedger, Stage, workerCaughtUp } from "../stage.ts";
import { inTurns, median, millisecondsOf, rateOf, turnsAt } from "../turns.ts";
import { type Grown, grow } from "./growth-ledger.ts";
import { explore, megabytesOf } from "./growth-memory.ts";
import { REPORTERS, reporters } from "./ingest.ts";
import { Payer } from "./payer.ts";

const [SMALL_RUNS, LARGE_RUNS] = [5000, 50_000];
const MOST_GROWTH = 1.25;
const MOST_MEGABYTES = 500;
const DECIDING_CLIENTS = 64;
const PROOFS = 300;

type Report = (figure: Figure) => void;
type Pair<Item> = { readonly small: Item; readonly large: Item };

/** Reports a cost at the larger size, and how much more that is than at the smaller. */
function compare(report: Report, name: string, { small, large }: Pair<number>, atMost?: number): void {
  report({ name: `${name}, larger ledger`, value: large, ...(atMost === undefined ? {} : { atMost }) });
  report({ name: `${name}, larger / smaller`, value: large / small, atMost: MOST_GROWTH });
}

async function medians<Item>(
  turns: Parameters<typeof inTurns>[0],
  { small, large }: Pair<Item>,
  cost: (item: Item) => Promise<number>,
): Promise<Pair<number>> {
  const costs = await inTurns(turns, { small: () => cost(small), large: () => cost(large) });
  return { small: median(costs.small), large: median(costs.large) };
}

/** Until it listens, which is when the gate and the background process are both ready. */
async function startUp(stage: Stage, ledger: Grown): Promise<number> {
  const start = performance.now();
  const server = await stage.serve(ledger);
  const elapsed = performance.now() - start;
  await server.stop();
  return elapsed;
}

/** Goes evenly through the log, so that at either size each proof is of a tile that has to be read and checked. */
function prover(log: LogReader, proofs: number): () => Promise<number> {
  const { size } = log.head;
  let made = 0;
  return () => {
    const index = Math.floor(((made++ + 0.5) * size) / proofs);
    return millisecondsOf(async () => {
      await log.inclusionProof(index, size);
      await log.consistencyProof(index + 1, size);
    });
  };
}

function timeProofs(ledgers: Pair<Grown>, proofs: number): Promise<Pair<number>> {
  return onLedger(ledgers.small, (small) =>
    onLedger(ledgers.large, (large) => {
      const provers = { small: prover(small.log, proofs), large: prover(large.log, proofs) };
      return medians({ warmUp: 0, turns: proofs }, provers, (prove) => prove());
    }),
  );
}

/** A server with its clients. Each turn is short, so that the smaller ledger stays small. */
async function busyServer(stage: Stage, ledger: Grown) {
  const { url, pid } = await stage.serve(ledger);
  const sql = stage.sql(ledger);
  const send = reporters(await stage.connections(url, ledger.key, REPORTERS));
  const payers = (await stage.connections(url, ledger.key, DECIDING_CLIENTS)).map((client) => new Payer(client));
  const microsecondsAt = async (rate: Promise<number>) => 1e6 / (await rate.finally(() => workerCaughtUp(sql)));
  return {
    report: () => microsecondsAt(send(2)),
    async decide() {
      await Promise.all(payers.map((payer) => payer.startRun()));
      return microsecondsAt(rateOf(payers, { rounds: 8 }, (payer) => payer.pay()));
    },
    explore: () => explore(url, ledger),
    megabytes: () => megabytesOf(pid),
  };
}

export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const [small, large] = [await grow(stage, SMALL_RUNS * scale), await grow(stage, LARGE_RUNS * scale)];
    const ledgers = { small, large };
    report({ name: "events, larger ledger", value: large.events, atLeast: 1_000_000 * scale });
    compare(report, "start-up, ms", await medians(turnsAt(scale, 1, 5), ledgers, (one) => startUp(stage, one)));
    compare(report, "two proofs, ms", await timeProofs(ledgers, Math.ceil(PROOFS * scale)));

    const servers = { small: await busyServer(stage, small), large: await busyServer(stage, large) };
    const turns = turnsAt(scale, 3, 9);
    compare(report, "a reported event, µs", await medians(turns, servers, (server) => server.report()));
    compare(report, "a decision, µs", await medians(turns, servers, (server) => server.decide()));

    const megabytes = () => ({ small: servers.small.megabytes(), large: servers.large.megabytes() });
    compare(report, "server after ingest, MB", megabytes(), MOST_MEGABYTES);
    await servers.small.explore();
    const explored = await millisecondsOf(servers.large.explore);
    report({ name: "first pages and totals, s, larger ledger", value: explored / 1000 });
    compare(report, "server after pages and totals, MB", megabytes(), MOST_MEGABYTES);
  });
