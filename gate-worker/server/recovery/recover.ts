import { hash } from "node:crypto";
import { assumeEvent } from "../../../flow/events/event.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { counted } from "../../../flow/wording.ts";
import { parseNote } from "../../../ledger/format/note.ts";
import type { Keys } from "../../../ledger/keys.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { Mirrored } from "../../../ledger/mirror/place.ts";
import { damagedMirror } from "../../../ledger/mirror/read.ts";
import type { LogPlace } from "../../../ledger/open.ts";
import { goesOn } from "../../../ledger/recovery/append-again.ts";
import { Mending } from "../../../ledger/recovery/mending.ts";
import { precedes, successorOrigin } from "../../../ledger/succession.ts";
import { parseErasureList } from "../../compliance/index.ts";
import { Gate, HeadState, STREAM_RULES } from "../../core/index.ts";
import { listLogKeys, listTextDigests, recordRotation } from "../../integrity/index.ts";
import { recoveryChecklist } from "./checklist.ts";
import { type Doubt, findDoubt, firstUnmet } from "./doubt.ts";
import { type Halted, halt } from "./halt.ts";
import { gatherKnown, type Known, type Sources } from "./known.ts";

export interface RecoveryOrder extends Sources {
  /** Start a successor even where nothing shows that events are lost. */
  readonly successor?: boolean | undefined;
  /** Without it all is worked out and then undone. */
  readonly confirmed?: { readonly code: string; readonly reason: string } | undefined;
  readonly clock?: () => number;
  onProgress?(done: number, total: number): void;
}

export interface Outcome extends Halted {
  /** Of what was found and decided. A recovery that is given this does what was previewed, or nothing. */
  readonly code: string;
  /** The size of the newest checkpoint that was found. */
  readonly signed: number | undefined;
  /** The folder that events were appended from. */
  readonly mirror: string | undefined;
  readonly doubt: Doubt | undefined;
  readonly erasedAgain: number;
  readonly checklist: readonly string[];
}

/** The way forward for a database that lacks signed events. All of it is one transaction. */
export async function recover(place: LogPlace, order: RecoveryOrder): Promise<Outcome> {
  // Read before the head, so that a writer at work cannot make a sound log look short.
  const known = await gatherKnown(place, order);
  const mayLackFolders = !place.database.embedded && order.given.length === 0;
  const work = (mending: Mending) => mend(mending, place.keys, known, order, mayLackFolders);
  return Mending.run(place, work, order.confirmed !== undefined);
}

async function mend(
  mending: Mending,
  keys: Keys,
  known: Known,
  order: RecoveryOrder,
  mayLackFolders: boolean,
): Promise<Outcome> {
  const restored = await mending.read(STREAM_RULES);
  if (!order.successor && !(await firstUnmet(restored, known))) throw nothingToRecover(restored);

  const mirror = await mirrorFor(restored, known);
  await mending.useNewestSecret();
  if (mirror) await mending.appendAgain(mirror, { textsOf: listTextDigests, onProgress: order.onProgress });
  const surviving = await mending.read(STREAM_RULES);
  const { size, root } = surviving.head;
  if (size === 0)
    throw new Refusal("conflict", "The database is empty and no mirror has its events. Restore a backup.");
  const doubt = order.successor ? "asked" : await findDoubt(surviving, known, mayLackFolders);
  const newest = known.all.find(({ origin }) => !precedes(origin, surviving.origin));

  const code = hash("sha256", JSON.stringify([restored.head, root, newest?.note, !doubt])).slice(0, 16);
  if (order.confirmed && order.confirmed.code !== code) {
    throw new Refusal("conflict", "This is not the code of what would be done, so nothing was. Preview it again.");
  }
  const erasedAgain = await eraseAgain(mending, surviving, restored.head.size);
  const [last] = await surviving.leaves([size - 1]);
  if (doubt) await mending.rename(successorOrigin(newest?.origin ?? surviving.origin));

  const head = new HeadState();
  const log = await mending.write(head, order.clock ?? Date.now);
  try {
    await head.follow(log);
    if (mirror) requireKeyInForce(head.committed, mirror);
    const lost = Math.max(0, (newest?.size ?? 0) - size);
    const successor = doubt && { origin: log.origin, vkey: log.vkey, after: last?.entry.time ?? "", lost };
    const body = { restored: restored.head.size, checkpoint: newest?.note ?? null, successor };
    const gate = new Gate(log, head);
    const halted = await halt(gate, log, body, order.confirmed?.reason ?? "A preview");
    await recordSecret(gate, log, keys);
    const checklist = recoveryChecklist(head.committed);
    return { ...halted, code, signed: newest?.size, mirror: mirror?.folder, doubt, erasedAgain, checklist };
  } finally {
    await log.close();
  }
}

/** The recovered log is under the newest secret in the key folder, whose rotation may be among the lost events. */
async function recordSecret(gate: Gate, log: LogReader, keys: Keys): Promise<void> {
  const { inForce } = anchoringView(gate.governance).secrets;
  if (inForce > log.secrets.inForce) {
    throw new Refusal("conflict", `The log went on to ${keys.secrets.path(inForce)}, which is missing. Put it back.`);
  }
  if (inForce < log.secrets.inForce)
    await gate.record((recorder) => recordRotation(recorder, keys, log.origin, log.secret));
}

function nothingToRecover({ head }: LogReader): Refusal {
  return new Refusal(
    "conflict",
    `There is nothing to recover: the database's ${counted(head.size, "event")} hold all that is known to have been signed. ` +
      "If the data folder was restored too, it knows no better: give --mirror or --checkpoint, or else --successor.",
  );
}

async function mirrorFor(log: LogReader, { mirrors }: Known): Promise<Mirrored | undefined> {
  const { size } = log.head;
  const [last] = await log.leaves(size > 0 ? [size - 1] : []);
  for (const mirror of mirrors.filter(({ origin }) => !precedes(origin, log.origin))) {
    if (await goesOn(mirror, size, last?.hash)) return mirror;
  }
  return undefined;
}

/** The backup still holds what was erased since. */
async function eraseAgain(mending: Mending, log: LogReader, from: number): Promise<number> {
  const lists = new Set<string>();
  for await (const page of log.read(from, log.head.size)) {
    for (const { type, body } of page.map(assumeEvent))
      if (type === "content.erased" && body.list) lists.add(body.list);
  }
  let erased = 0;
  for (const list of lists) erased += await mending.eraseAgain(parseErasureList(await log.text(list)));
  return erased;
}

/** A key is often retired because it was stolen, and a mirror that it signs could then grant anything. */
function requireKeyInForce(governance: Governance, mirror: Mirrored): void {
  const [signature] = parseNote(mirror.note).signatures;
  const signer = listLogKeys(governance).find(({ key }) => key.name === signature?.name && key.id === signature.id);
  if (mirror.size > (signer?.retiredAt ?? mirror.size)) throw damagedMirror(mirror, "a retired key signed it");
}
