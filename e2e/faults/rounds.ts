import { setTimeout } from "node:timers/promises";
import { listPartitions } from "../../db/partitions.ts";
import { flowledger } from "../cli.testing.ts";
import { Audit, RULES } from "./audit.ts";
import { agent, reporter } from "./clients.ts";
import { diceOf } from "./dice.ts";
import { FAULTS, type Kind, needsMount } from "./kinds.ts";
import { Monitor } from "./monitor.ts";
import { Pace } from "./pace.ts";
import { until } from "./patience.ts";
import { startReadingBack } from "./read-back.ts";
import { type Stage, setStage } from "./stage.ts";
import { Traffic } from "./traffic.ts";

const CLIENTS = [agent, agent, agent, agent, agent, agent, reporter, reporter];

export interface Plan {
  readonly rounds: number;
  readonly seed: string;
  /** They take turns, in an order that is shuffled anew each time round. */
  readonly kinds: readonly Kind[];
  readonly isPooled?: boolean;
  readonly onRound?: (number: number, kind: Kind, figures: Figures) => void;
}

export type Figures = Record<string, number>;

/** Throws at the first round that breaks a rule, or from which the product does not come back. */
export async function runRounds(plan: Plan) {
  const stage = await setStage(plan.isPooled);
  const traffic = new Traffic(stage.instances.map(({ plan: { port } }) => port));
  try {
    await Promise.all(stage.processes.map((one) => one.start()));
    return await play(plan, stage, traffic);
  } catch (cause) {
    const logs = stage.processes.map(
      ({ plan: { name }, said }) => `--- The log of ${name} ends:\n${said.slice(-3000)}`,
    );
    throw new Error([...logs, (cause as Error).message].join("\n"), { cause });
  } finally {
    traffic.close();
    await stage.destroy();
  }
}

async function play({ rounds, seed, kinds, onRound }: Plan, stage: Stage, traffic: Traffic) {
  const skipped = kinds.filter((kind) => needsMount(kind) && !stage.canFill);
  const possible = kinds.filter((kind) => !skipped.includes(kind));
  const pace = new Pace();
  const monitor = new Monitor(stage, traffic);
  const audit = new Audit(stage.services.log.vkey);
  const readBack = await startReadingBack(stage.services);
  /** Settles only if a client meets what it never should. */
  const clients = Promise.all([
    ...CLIENTS.map((client, at) =>
      client({ name: `client-${at}`, dice: diceOf(`${seed} client ${at}`), stage, traffic, pace }),
    ),
    ...stage.instances.map((_, instance) => monitor.watch(instance, pace)),
  ]);
  clients.catch(() => {});

  async function round(number: number, kind: Kind): Promise<Figures> {
    const dice = diceOf(`${seed} round ${number}`);
    const before = { ...traffic.counts, size: audit.size, approvals: audit.approvalsUsed };
    const figures: Figures = { rounds: 1 };
    const count = (what: string, amount = 1) => {
      figures[what] = (figures[what] ?? 0) + amount;
    };
    const strike = () => {
      count("writes in flight", traffic.inFlight);
      pace.go();
    };
    const countPartitions = async () =>
      (await until("the partitions", () => listPartitions(stage.services.database.sql, "events"))).length;
    const partitions = await countPartitions();
    pace.go();
    await setTimeout(100 + dice.below(200));
    await FAULTS[kind]({ ...stage, dice, traffic, monitor, strike, count });
    await comeBack(stage, traffic);
    await pace.hold();

    const checkpoints = await monitor.take();
    const history = { ...(await readBack(audit.size)), checkpoints, acknowledgements: traffic.takeAcknowledgements() };
    const violations = audit.judge(history).map(({ rule, detail }) => `Broken: ${RULES[rule]}. ${detail}`);
    if (violations.length > 0) throw new Error(violations.slice(0, 10).join("\n"));
    for (const one of stage.processes) one.setClockBack(0);

    for (const [what, now] of Object.entries(traffic.counts)) count(what, now - before[what]);
    count("events", audit.size - before.size);
    count("approvals used", audit.approvalsUsed - before.approvals);
    count("checkpoints", checkpoints.length);
    count("partitions added", (await countPartitions()) - partitions);
    return figures;
  }

  const order = diceOf(`${seed} order`);
  const totals = new Map<Kind, Figures>(possible.map((kind) => [kind, {}]));
  const coming: Kind[] = [];
  for (let number = 1; number <= rounds && possible.length > 0; number += 1) {
    if (coming.length === 0) coming.push(...order.shuffled(possible));
    const kind = coming.pop();
    const figures = await Promise.race([round(number, kind), clients]).catch((cause) => {
      throw new Error(`Round ${number} (${kind}) of seed ${seed}: ${cause.message}`, { cause });
    });
    const total = totals.get(kind);
    for (const [what, amount] of Object.entries(figures)) total[what] = (total[what] ?? 0) + amount;
    onRound?.(number, kind, figures);
  }
  return { totals, skipped, verified: await verifyWhole(stage) };
}

/** Every process is still the one that the rounds last started, and every instance is whole and commits again. */
async function comeBack({ instances, processes }: Stage, traffic: Traffic): Promise<void> {
  const ended = () => processes.find(({ isRunning }) => !isRunning);
  let hasCommitted = false;
  const commits = Promise.all(instances.map((instance) => instance.nextCommit()));
  commits.then(
    () => (hasCommitted = true),
    () => {},
  );
  await until("both instances to commit again", () => hasCommitted || ended());
  if (ended()) throw new Error(`${ended().plan.name} ended by itself.`);
  // Only the background process answers this path, if only to refuse the key.
  const isWhole = async (at: number) => (await traffic.send(at, { path: "/v1/audit" })).status === 401;
  for (const at of instances.keys()) await until("a background process", () => isWhole(at));
}

/** The rounds look only at what is new, so at the end the product's own command reads it all from event 0. */
async function verifyWhole({ place }: Stage): Promise<string> {
  const { status, stdout, stderr } = await flowledger(place, ["verify"]);
  if (status !== 0) throw new Error(`flowledger verify failed: ${stdout}${stderr}`);
  return stdout.trim();
}
