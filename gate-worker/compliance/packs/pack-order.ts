import type { PackOrder } from "../../../evidence/pack/write-pack.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import { formatTrust } from "../../../ledger/format/trust-file.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { Services } from "../../core/index.ts";
import { type AnchorBook, statedTrust } from "../../integrity/index.ts";
import { findReceipts, listTenures } from "./find-receipts.ts";

/** All that `writePack` needs of a deployment, as of its head. It checks no right and records nothing. */
export async function packOrder(
  { log, gate }: { readonly log: LogReader; readonly gate: Pick<Services["gate"], "governance"> },
  book: AnchorBook,
  wanted: Pick<PackOrder, "scope" | "content" | "since">,
): Promise<PackOrder> {
  await book.update();
  // Before the checkpoint, which must be no older than any receipt.
  const tenures = listTenures(gate.governance, book);
  const checkpoint = await log.checkpoint();
  return {
    ...wanted,
    checkpoint,
    receipts: (anchored) => findReceipts(log, tenures, anchored),
    keys: async () => ({
      trust: formatTrust(await statedTrust(log, gate.governance, "ever")),
      handovers: anchoringView(gate.governance).logKeys.flatMap(({ body }) =>
        "handover" in body ? body.handover : [],
      ),
    }),
    sign: (text) => log.signNote(text),
  };
}
