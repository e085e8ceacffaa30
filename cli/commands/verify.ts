import type { Command } from "commander";
import { folderTask } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { absolute } from "../evidence/input-files.ts";
import { type VerifyFlags, verifyEvidence } from "../evidence/verify-evidence.ts";
import { keepHeapFrugal } from "../frugal-heap.ts";
import { processTerminal } from "../terminal.ts";

const live = folderTask("verify", async (holder, flags: VerifyFlags, terminal) => {
  const { verifyLive } = await import("../evidence/verify-live.ts");
  return verifyLive(holder, flags, terminal);
});

export function register(program: Command): void {
  program
    .command("verify [pack]")
    .description("check the live log, or offline a pack or report (zip or folder) or a .tlog-proof")
    .option("--trust <path>", "a trust file or a verifier key. Without it a pack is only checked against itself")
    .option("--since <path>", "a checkpoint that you kept, to prove that the log only grew")
    .option("--json")
    .addOption(dataOption())
    .action(async (pack: string | undefined, options: DataOptions & VerifyFlags) => {
      keepHeapFrugal();
      if (pack !== undefined) {
        process.exitCode = await verifyEvidence(pack, options, processTerminal);
        return;
      }
      await live(options, { trust: absolute(options.trust), since: absolute(options.since), json: options.json });
    });
}
