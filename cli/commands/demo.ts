import type { Command } from "commander";
import { type DataOptions, dataFolder, dataOption } from "../data-folder.ts";
import { type AddressOptions, withAddressOptions } from "../server/address.ts";
import { processTerminal } from "../terminal.ts";

export function register(program: Command): void {
  withAddressOptions(program.command("demo"))
    .description("run the server on a fictional ledger, and print a link that signs you in with every role")
    .addOption(dataOption(".flowledger-demo"))
    .action(async (options: DataOptions & AddressOptions) => {
      const { runDemo } = await import("../demo/run-demo.ts");
      await runDemo(dataFolder(options), options, processTerminal);
      process.exit();
    });
}
