import type { Command } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import { type DataOptions, dataFolder, dataOption, withDatabase, withServices } from "../data-folder.ts";
import { processTerminal } from "../terminal.ts";

async function work(options: DataOptions): Promise<void> {
  if (!process.env.DATABASE_URL) {
    throw new Refusal(
      "invalid",
      "The worker runs alone only against Postgres: set DATABASE_URL. `serve` includes one.",
    );
  }
  const { destination, pino } = await import("pino");
  const { follow } = await import("../../gate-worker/worker/follow.ts");
  const { untilSignalled } = await import("../server/run-server.ts");
  const logger = pino({ level: process.env.FLOWLEDGER_LOG ?? "info" }, destination(process.stderr.fd));
  const folder = dataFolder(options);
  await withDatabase(folder, (database) =>
    withServices({ folder, database, logger }, async (services) => {
      const stop = follow(services);
      processTerminal.print(`Following ${services.log.origin}`);
      await untilSignalled();
      await stop();
    }),
  );
}

export function register(program: Command): void {
  program
    .command("worker")
    .description("run the worker alone, against Postgres, with the server's keys")
    .addOption(dataOption())
    .action(work);
}
