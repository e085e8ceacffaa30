import type { Command } from "commander";
import { type DataOptions, dataFolder, dataOption } from "../data-folder.ts";
import { mirroring } from "../mirror-option.ts";
import { type AddressOptions, withAddressOptions } from "../server/address.ts";
import { processTerminal } from "../terminal.ts";

async function serve(options: DataOptions & AddressOptions): Promise<void> {
  const { runServer, untilSignalled } = await import("../server/run-server.ts");
  const { firstAdminLink } = await import("../../gate-worker/governance/index.ts");
  await runServer({
    ...options,
    folder: dataFolder(options),
    databaseUrl: process.env.DATABASE_URL,
    async until(services, url) {
      const signalled = untilSignalled();
      const link = await firstAdminLink(services);
      processTerminal.print(`Flowledger is listening on ${url}`);
      if (link) processTerminal.print(`There is no admin yet. Become one: ${link}`);
      await signalled;
    },
  });
  // Next leaves timers and workers behind that would keep the process alive.
  process.exit();
}

export function register(program: Command): void {
  mirroring(withAddressOptions(program.command("serve")))
    .description("run the gate, the worker and the explorer")
    .addOption(dataOption())
    .action(serve);
}
