import { Command, InvalidArgumentError, Option } from "commander";
import { RULES } from "./audit.ts";
import { KINDS, needsDirect } from "./kinds.ts";
import { type Figures, runRounds } from "./rounds.ts";

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const { rounds, seed, fault, pgbouncer } = new Command("npm run test:faults --")
  .option("--rounds <n>", "how many faults to cause", parseRounds, 200)
  .option("--seed <text>", "decides the faults, their targets and the clients' work", "1")
  .addOption(new Option("--fault <kind...>", "only these kinds").choices(KINDS))
  .option("--pgbouncer", "connect through PgBouncer in transaction mode")
  .parse()
  .opts();

// Exiting, and not dying, lets the servers be stopped and the disks unmounted.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

const describe = (figures: Figures) =>
  Object.entries(figures)
    .map(([what, amount]) => `${what}: ${amount}`)
    .join(", ");

const seconds = () => Math.round(performance.now() / 1000);

try {
  const { totals, skipped, verified } = await runRounds({
    rounds,
    seed,
    kinds: fault ?? KINDS.filter((kind) => !(pgbouncer && needsDirect(kind))),
    isPooled: pgbouncer,
    onRound: (number, kind, { rounds: _, ...figures }) =>
      console.error(`${seconds()} s, round ${number}, ${kind}. ${describe(figures)}`),
  });
  for (const [kind, figures] of totals) if (figures.rounds) console.log(`${kind}. ${describe(figures)}`);
  if (skipped.length > 0) console.log(`Skipped, since this user may not mount a tmpfs: ${skipped.join(", ")}.`);
  const sumOf = (what: string) => [...totals.values()].reduce((sum, figures) => sum + (figures[what] ?? 0), 0);
  const names = new Set([...totals.values()].flatMap(Object.keys));
  const played = sumOf("rounds");
  console.log(`In all. ${describe(Object.fromEntries([...names].map((what) => [what, sumOf(what)])))}`);
  console.log(verified);
  console.log(`${played} rounds of seed ${seed} in ${seconds()} s. After each: ${Object.values(RULES).join("; ")}.`);
  process.exit(played > 0 ? 0 : 1);
} catch (error) {
  console.error(error);
  process.exit(1);
}
