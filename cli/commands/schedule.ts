import type { Command } from "commander";
import { describePeriod } from "../../evidence/report/text/wording.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { listSchedules } from "../../flow/governance/schedules.ts";
import { findNextPeriod, type ScheduleRequest, scheduleReports } from "../../gate-worker/compliance/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import type { Terminal } from "../terminal.ts";

type Json = { readonly json?: boolean | undefined };

function printSchedules({ gate }: Services, { json }: Json, terminal: Terminal): void {
  const schedules = listSchedules(gate.governance).map((schedule) => ({
    ...schedule.set.body,
    next: findNextPeriod(schedule),
  }));
  const lines = schedules.map(
    ({ system, every, timeZone, next }) => `${system}: every ${every} (${timeZone}). Next: ${describePeriod(next)}.`,
  );
  terminal.print(json ? JSON.stringify(schedules) : lines.join("\n") || "No report is scheduled.");
}

const set = task("schedule set", async (services, flags: ScheduleRequest & Json, terminal) => {
  await scheduleReports(services, CONSOLE, flags);
  printSchedules(services, flags, terminal);
});

const list = task("schedule list", async (services, flags: Json, terminal) =>
  printSchedules(services, flags, terminal),
);

export function register(program: Command): void {
  const schedule = program.command("schedule").description("have the server make a report every month or quarter");
  schedule
    .command("set <every>")
    .description("month, quarter or never")
    .option("--system <name>")
    .option("--time-zone <name>", "of the months, and of the reports. At first UTC")
    .option("--json")
    .addOption(dataOption())
    .action((every: string, flags: DataOptions & Json) => set(flags, { ...flags, every }));
  schedule
    .command("list")
    .description("each schedule, and the period of its next report")
    .option("--json")
    .addOption(dataOption())
    .action((flags: DataOptions & Json) => list(flags, flags));
}
