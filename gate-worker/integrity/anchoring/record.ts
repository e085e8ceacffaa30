import type { Event } from "../../../flow/events/event.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import { AnchorError, type Anchored } from "../../../ledger/anchors/anchor.ts";
import { toBase64 } from "../../../ledger/format/base64.ts";
import { describeDuration } from "../../../ledger/format/duration.ts";
import { formatReceipt, MAX_RECEIPT_BYTES, MAX_SKEW_MS, receiptCheckpoint } from "../../../ledger/format/receipt.ts";
import type { Services } from "../../core/index.ts";

/** Records a verified receipt, unless it would make this log's own evidence fail. */
export async function recordReceipt(
  { log, gate }: Services,
  added: Event<"anchor.added">,
  { receipt, attestation }: Anchored,
): Promise<Event<"anchor.recorded">> {
  const { anchor, kind } = added.body;
  const { origin, size, root } = receiptCheckpoint(receipt);
  const isOurs = origin === log.origin && size > 0 && size <= (await log.refresh()).size;
  if (!isOurs || (await log.rootAt(size)) !== toBase64(root)) {
    throw new AnchorError("fork", `${attestation.by} vouched for a history that this log does not extend.`);
  }
  const text = formatReceipt(receipt);
  if (Buffer.byteLength(text) > MAX_RECEIPT_BYTES) throw new AnchorError("invalid", "The answer is too large to keep.");
  const [last] = await log.leaves([size - 1]);

  return gate.record((recorder) => {
    if (anchoringView(recorder.governance).anchors.get(anchor)?.index !== added.index) {
      throw new AnchorError("refused", "The anchor was removed in the meantime.");
    }
    const attested = attestation.time.getTime();
    const apart = Math.max(Date.parse(last?.entry.time ?? "") - attested, attested - Date.parse(recorder.time));
    if (apart > MAX_SKEW_MS) {
      const gap = describeDuration(apart / 1000);
      throw new AnchorError("invalid", `The clocks of ${attestation.by} and of this server are ${gap} apart.`);
    }
    const time = attestation.time.toISOString();
    const body = { anchor, kind, size, root: toBase64(root), time, receipt: recorder.keep(text) };
    return recorder.append("anchor.recorded", CONSOLE, body);
  });
}

export function recordFailure({ gate }: Services, added: Event<"anchor.added">, { code, message }: AnchorError) {
  const body = { anchor: added.body.anchor, fault: code, detail: message.slice(0, 512).toWellFormed() };
  return gate.record((recorder) => recorder.append("anchor.failed", CONSOLE, body));
}
