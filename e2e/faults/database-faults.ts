import { setTimeout } from "node:timers/promises";
import type { Cut } from "../../db/faulty-link.testing.ts";
import type { TestPostgres } from "../../db/postgres.testing.ts";
import type { Fault, Round } from "./fault.ts";
import { until } from "./patience.ts";
import { duringCommit } from "./process-faults.ts";

const CUTS_PER_ROUND = 3;
const WAITING_FOR_STANDBY = "from pg_stat_activity where wait_event = 'SyncRep'";

export const cutCommit =
  (cut: Cut): Fault =>
  async ({ dice, instances, strike, count }) => {
    for (let cuts = 0; cuts < CUTS_PER_ROUND; cuts += 1) {
      await dice.pick(instances).nextCommit(cut);
      strike();
      count("commits cut");
      await setTimeout(dice.below(100));
    }
  };

export const killPostgres: Fault = async (round) => {
  await duringCommit(round, round.dice.pick(round.instances));
  await round.cluster.primary.kill();
  await round.cluster.primary.start();
};

export const promote: Fault = async (round) => {
  await duringCommit(round, round.dice.pick(round.instances));
  await round.cluster.primary.kill();
  await round.cluster.failOver();
};

async function sizeOfLog({ cluster }: Round, server: TestPostgres): Promise<number> {
  const [head] = await server.query("select size from head", cluster.urls[0]);
  return Number(head.size);
}

/**
 * The standby goes first, so commits wait for it. Postgres shows such a commit to everyone once the wait is cancelled,
 * by the product's own time-out or by an operator, or once it restarts. Then the primary dies, and the commit with it.
 */
export const promoteBehind: Fault = async (round) => {
  const { cluster, dice, count } = round;
  const { primary, standby } = cluster;
  await duringCommit(round, dice.pick(round.instances));
  await standby.kill();
  await until(
    "a commit to wait for the standby",
    async () => (await primary.query(`select ${WAITING_FOR_STANDBY}`)).length,
  );
  const cancel = () => primary.query(`select pg_cancel_backend(pid) ${WAITING_FOR_STANDBY}`);
  const ways = {
    timeOut: () => setTimeout(6000),
    restart: () => primary.kill().then(primary.start),
    async cancel() {
      for (let times = 0; times < 5; times += 1) await cancel().then(() => setTimeout(100));
    },
  };
  await dice.pick([ways.timeOut, ways.restart, ways.cancel, ways.cancel])();
  // Time for retries and the monitor to be told of what only the primary has.
  await setTimeout(700);
  const shown = await sizeOfLog(round, primary);
  await primary.kill();
  await standby.start();
  await standby.finishReplay();
  count("events that only the old primary had", shown - (await sizeOfLog(round, standby)));
  await cluster.failOver();
};

export const fillDatabaseDisk: Fault = async ({ cluster, traffic, strike, count }) => {
  const { primary, disks } = cluster;
  const { failed } = traffic.counts;
  strike();
  await until(
    "writes to fail for lack of space",
    () => {
      disks[0].fill();
      return traffic.counts.failed >= failed + 10;
    },
    100,
  );
  disks[0].free();
  count("writes refused while it was full", traffic.counts.failed - failed);
  // Postgres shuts down if it cannot write its own log.
  await until("Postgres", async () => (primary.isRunning ? primary.query("select") : primary.start()));
};

export const fillDataFolder: Fault = async ({ dice, instances, monitor, strike, count }) => {
  const instance = dice.pick(instances);
  const { refusals } = monitor;
  strike();
  await until(
    "a checkpoint to be refused for lack of space",
    () => {
      instance.plan.disk.fill();
      return monitor.refusals >= refusals + 3;
    },
    100,
  );
  await instance.nextCommit();
  instance.plan.disk.free();
  count("checkpoints refused while it was full", monitor.refusals - refusals);
};
