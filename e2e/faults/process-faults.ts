import { setTimeout } from "node:timers/promises";
import type { Fault, Round } from "./fault.ts";
import { until } from "./patience.ts";
import { isGone, type ProductProcess } from "./product-process.ts";

const LEAD = `select pid, client_port from pg_locks join pg_stat_activity using (pid)
  where locktype = 'advisory' and granted and objid = hashtext('flowledger worker')::oid`;

const HOUR = 3_600_000;
const SETBACKS = [2000, HOUR, 24 * HOUR, 400 * 24 * HOUR];

/** Within a few milliseconds of a commit's leaving the instance. */
export async function duringCommit({ dice, strike }: Round, instance: ProductProcess): Promise<void> {
  await instance.nextCommit();
  if (dice.chance(0.5)) await setTimeout(dice.below(5));
  strike();
}

/** Ends the connection of any other worker that leads, until this one does. */
function makeLead({ cluster }: Round, wanted: ProductProcess): Promise<boolean> {
  return until(
    `${wanted.plan.name} to lead`,
    async () => {
      const [lead] = await cluster.primary.query(LEAD);
      if (!lead) return false;
      if (wanted.plan.links.some((link) => link.carries(lead.client_port))) return true;
      await cluster.primary.query(`select pg_terminate_backend(${lead.pid})`);
      return false;
    },
    100,
  );
}

async function restart(one: ProductProcess, signal: NodeJS.Signals): Promise<void> {
  const children = one.children();
  const status = await one.end(signal);
  if (signal === "SIGTERM" && status !== 0) throw new Error(`${one.plan.name} ended with ${status} on SIGTERM.`);
  await Promise.all([one.start(), until(`the children of ${one.plan.name} to end`, () => children.every(isGone), 200)]);
}

export const killInstance: Fault = async (round) => {
  const instance = round.dice.pick(round.instances);
  await duringCommit(round, instance);
  await restart(instance, "SIGKILL");
};

/** The part of `serve` that runs the worker and the explorer. `serve` must start it again by itself. */
export const killChild: Fault = async (round) => {
  const instance = round.dice.pick(round.instances);
  await makeLead(round, instance);
  const children = instance.children();
  if (children.length === 0) throw new Error(`${instance.plan.name} has no child.`);
  await duringCommit(round, instance);
  for (const pid of children) process.kill(pid, "SIGKILL");
  round.count("active workers killed");
  await until("a new child", () => instance.children().some((pid) => !children.includes(pid)), 200);
};

export const killWorker: Fault = async (round) => {
  await makeLead(round, round.worker);
  await duringCommit(round, round.dice.pick(round.instances));
  round.count("active workers killed");
  await restart(round.worker, "SIGKILL");
};

export const terminate: Fault = async (round) => {
  const instance = round.dice.pick(round.instances);
  const ended = round.dice.chance(0.3) ? [instance, round.worker] : [instance];
  await duringCommit(round, instance);
  await Promise.all(ended.map((one) => restart(one, "SIGTERM")));
  round.count("clean exits", ended.length);
};

/** On one instance, or everywhere. The clock stays wrong until the round has been judged. */
export const setClockBack: Fault = async ({ dice, instances, processes, services, strike, count }) => {
  const behind = dice.pick(SETBACKS);
  const affected = dice.chance(0.5) ? processes : [dice.pick(instances)];
  const { size } = await services.log.refresh();
  strike();
  for (const one of affected) one.setClockBack(behind);
  await setTimeout(100);
  for (let commits = 0; commits < 15; commits += 1) await affected[0].nextCommit();
  const [{ stillest }] = await services.database.sql`
    select count(*)::int as stillest from events where index >= ${size} and stream like 'run/%'
    group by leaf::json ->> 'time' order by 1 desc limit 1`;
  count("events of runs that kept one time", stillest);
};
