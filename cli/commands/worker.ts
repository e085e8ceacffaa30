import type { Command } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import { type DataOptions, dataFolder, dataOption, withDatabase, withServices } from "../data-folder.ts";
import { mirroring } from "../mirror-option.ts";
import { processTerminal } from "../terminal.ts";

async function work(options: DataOptions): Promise<void> {
  if (!process.env.DATABASE_URL) {
    throw new Refusal(
      "invalid",
      "The worker runs alone only against Postgres: set DATABASE_URL. `serve` includes one.",
    );
  }
  const { purging } = await import("../../gate-worker/compliance/index.ts");
  const { mirror } = await import("../../gate-worker/integrity/index.ts");
  const { keepingUp } = await import("../../gate-worker/server/index.ts");
  const { worker } = await import("../../gate-worker/worker/index.ts");
  const { runFeatures, serverLogger } = await import("../server/parts.ts");
  const { untilSignalled } = await import("../server/run-server.ts");
  const folder = dataFolder(options);
  await withDatabase(folder, (database) =>
    withServices({ folder, database, logger: serverLogger() }, (services) =>
      runFeatures(services, [keepingUp, worker, purging, mirror], () => {
        processTerminal.print(`Following ${services.log.origin}`);
        return untilSignalled();
      }),
    ),
  );
}

export function register(program: Command): void {
  mirroring(program.command("worker"))
    .description("run the worker alone, against Postgres, with the server's keys")
    .addOption(dataOption())
    .action(work);
}
