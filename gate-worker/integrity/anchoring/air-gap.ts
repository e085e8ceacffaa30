import { Refusal } from "../../../flow/refusal.ts";
import { acceptCosignature, witnessRequest } from "../../../ledger/anchors/witness.ts";
import { formatNote, formatSignatureLine, parseNote } from "../../../ledger/format/note.ts";
import { parseVkey } from "../../../ledger/format/vkey.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import type { Services } from "../../core/index.ts";
import type { Anchorer } from "./anchorer.ts";
import { recordReceipt } from "./record.ts";
import { readAnchorService } from "./service.ts";

/** The file to carry to a witness: the very body that `add-checkpoint` takes. */
export async function requestFor({ log }: Services, { book }: Anchorer, name: string, old?: number): Promise<string> {
  const standing = book.standings.find(({ added }) => added.body.anchor === name && added.body.kind === "witness");
  if (!standing) throw new Refusal("not-found", `There is no witness named "${name}".`);
  const oldSize = old ?? standing.recorded?.body.size ?? 0;
  if (oldSize > log.head.size) {
    throw new Refusal("conflict", `The log has ${log.head.size} events, fewer than the ${oldSize} that were cosigned.`);
  }
  return witnessRequest(log, oldSize, await log.checkpoint());
}

/** Records the file that was carried back: the checkpoint, with the witness's cosignature. */
export async function acceptAnswer(services: Services, { book }: Anchorer, answer: string) {
  const { log } = services;
  const { text, signatures } = parseNote(answer);
  for (const { added } of book.standings) {
    const service = await readAnchorService(log, added);
    const key = service.kind === "witness" ? parseVkey(nodeSha256, service.vkey) : undefined;
    const cosignature = signatures.find(({ name, id }) => name === key?.name && id === key.id);
    if (!key || !cosignature) continue;
    const checkpoint = formatNote({ text, signatures: signatures.filter((each) => each !== cosignature) });
    const anchored = await acceptCosignature(checkpoint, formatSignatureLine(cosignature), key);
    const recorded = await recordReceipt(services, added, anchored);
    await book.update();
    return recorded;
  }
  throw new Refusal("invalid", "None of this log's witnesses cosigned the file.");
}
