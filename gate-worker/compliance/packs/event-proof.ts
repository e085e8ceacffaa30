import { witnessQuorum } from "../../../flow/governance/anchoring.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { parseCheckpoint } from "../../../ledger/format/checkpoint.ts";
import { formatNote, type NoteSignature, parseNote } from "../../../ledger/format/note.ts";
import { parseReceipt } from "../../../ledger/format/receipt.ts";
import { formatTlogProof } from "../../../ledger/format/tlog-proof.ts";
import { NO_TRUST } from "../../../ledger/format/trust.ts";
import { formatTrust } from "../../../ledger/format/trust-file.ts";
import type { Services } from "../../core/index.ts";
import type { Anchorer } from "../../integrity/index.ts";
import { anchorEventsBack, liveAnchorer, statedTrust } from "../../integrity/index.ts";

/** How many receipts to look back through for one checkpoint that a whole quorum cosigned. */
const LOOK_BACK = 256;

/** An event's `.tlog-proof`, under a witnessed checkpoint where one covers it. */
export async function buildProof(services: Services, anchorer: Anchorer, index: number): Promise<string> {
  const { log } = services;
  if (!Number.isSafeInteger(index) || index < 0 || index >= log.head.size) {
    throw new Refusal("not-found", `There is no event ${index}.`);
  }
  const [leaf] = await log.leaves([index]);
  const witnessed = index < anchorer.reach.witnessed ? await witnessedCheckpoint(services, anchorer, index) : undefined;
  const checkpoint = witnessed ?? (await log.checkpoint());
  const proof = await log.inclusionProof(index, parseCheckpoint(parseNote(checkpoint).text).size);
  return formatTlogProof({ extra: Buffer.from(leaf?.text ?? ""), index, proof, checkpoint });
}

/** All that a page needs to check an event for itself. */
export interface EventProof {
  readonly index: number;
  readonly proof: string;
  /** The log's keys and its witnesses, as a trust file. */
  readonly trust: string;
  /** By the log's own record, which a page does not check. */
  readonly isAnchored: boolean;
}

/** For an event's page, once it has checked that its reader may see the event. */
export async function eventProof(services: Services, index: number): Promise<EventProof> {
  const anchorer = await liveAnchorer(services);
  const proof = await buildProof(services, anchorer, index);
  const { logKeys, witnesses, quorum } = await statedTrust(services.log, services.gate.governance, "in force");
  const trust = formatTrust({ ...NO_TRUST, logKeys, witnesses, quorum });
  return { index, proof, trust, isAnchored: index < anchorer.reach.anchored };
}

async function witnessedCheckpoint({ log, gate }: Services, { book }: Anchorer, index: number) {
  const witnesses = book.standings.filter(({ added }) => added.body.kind === "witness");
  const newest = Math.max(...witnesses.map(({ recorded }) => recorded?.index ?? 0));
  const receiptsBySize = new Map<number, Map<string, string>>();
  let looked = 0;
  for await (const event of anchorEventsBack(log, index, newest + 1)) {
    if (++looked > LOOK_BACK) break;
    if (event.type !== "anchor.recorded" || event.body.size <= index) continue;
    const { anchor, size, receipt } = event.body;
    if (!witnesses.some(({ added }) => added.body.anchor === anchor && added.index < event.index)) continue;
    receiptsBySize.set(size, (receiptsBySize.get(size) ?? new Map()).set(anchor, receipt));
  }
  const [, receipts] = [...receiptsBySize].find(([, some]) => some.size >= witnessQuorum(gate.governance)) ?? [];
  if (!receipts) return undefined;

  const signatures = new Map<string, NoteSignature>();
  let text = "";
  for (const digest of receipts.values()) {
    const note = parseNote(parseReceipt(await log.text(digest)).checkpoint);
    text = note.text;
    for (const signature of note.signatures) signatures.set(`${signature.name} ${signature.id}`, signature);
  }
  return formatNote({ text, signatures: [...signatures.values()] });
}
