import { type Command, Option } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import { repeatable } from "../arguments.ts";
import { folderTask, task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { absolute } from "../evidence/input-files.ts";
import { type VerifyFlags, verifyEvidence } from "../evidence/verify-evidence.ts";
import { keepHeapFrugal } from "../frugal-heap.ts";
import { processTerminal } from "../terminal.ts";

const live = folderTask(
  "verify",
  async (holder, flags: VerifyFlags, terminal) => {
    const { verifyLive } = await import("../evidence/verify-live.ts");
    return verifyLive(holder, flags, terminal);
  },
  { readsOnly: true },
);

const recorded = task("verify record", async (services, flags: VerifyFlags, terminal) => {
  const { verifyOnRecord } = await import("../evidence/verify-live.ts");
  return verifyOnRecord(services, flags, terminal);
});

export function register(program: Command): void {
  program
    .command("verify [pack]")
    .description("check the live log, or offline a pack or report (zip or folder) or a .tlog-proof")
    .option("--trust <path>", "a trust file or a verifier key: the keys and anchors that you demand")
    .option(
      "--fingerprint <digits>",
      "of a key, as its owner gave it to you. Only such keys prove origin and time (repeatable)",
      repeatable,
    )
    .option("--since <path>", "a checkpoint that you kept, to prove that the log only grew")
    .addOption(
      new Option("--record", "record the result in the live log, for reports to cite").conflicts([
        "trust",
        "fingerprint",
        "since",
      ]),
    )
    .option("--json")
    .addOption(dataOption())
    .action(async (pack: string | undefined, options: DataOptions & VerifyFlags & { record?: boolean }) => {
      keepHeapFrugal();
      if (options.record) {
        if (pack !== undefined) throw new Refusal("invalid", "--record checks the live log, so give it no pack.");
        return recorded(options, { json: options.json });
      }
      if (pack !== undefined) {
        process.exitCode = await verifyEvidence(pack, options, processTerminal);
        return;
      }
      const { trust, since, fingerprint, json } = options;
      await live(options, { trust: absolute(trust), since: absolute(since), fingerprint, json });
    });
}
