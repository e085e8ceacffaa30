import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writePack } from "../../evidence/pack/write-pack.ts";
import { assumeEvent } from "../../flow/events/event.ts";
import { GOVERNANCE } from "../../flow/events/streams.ts";
import { explainRecovery } from "../../flow/explain/recovery.ts";
import { counted } from "../../flow/wording.ts";
import { orderWholeLog } from "../../gate-worker/compliance/index.ts";
import { type Services, STREAM_RULES } from "../../gate-worker/core/index.ts";
import { checkInFull } from "../../gate-worker/integrity/index.ts";
import { keyFolderPath } from "../../ledger/key-folder.ts";
import { readKeys } from "../../ledger/keys.ts";
import { type LogPlace, openReader } from "../../ledger/open.ts";
import { verifyLog } from "../../ledger/verify.ts";
import type { Holder } from "../console/task.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import type { Terminal } from "../terminal.ts";
import { readCheckpoint, readTrust } from "./input-files.ts";
import { type VerifyFlags, verifyEvidence } from "./verify-evidence.ts";
import { writeWhole } from "./write-whole.ts";

/** Reads the tables without opening the log, so it also names the damage in one that the server refuses. */
export async function verifyLive(holder: Holder, flags: VerifyFlags, terminal: Terminal): Promise<ExitStatus> {
  const { folder, database } = holder;
  const onProgress = (done: number, total: number) => terminal.progress("Checking events", done, total);
  const place = { database, keys: readKeys(keyFolderPath(folder)), folder };
  const found = await verifyLog({ ...place, onProgress });
  if (found.ok && (flags.trust ?? flags.since ?? flags.fingerprint) !== undefined)
    return verifyAsPack(place, flags, terminal);
  const recoveries = found.ok ? await recoveriesIn(place) : [];
  if (flags.json) terminal.print(JSON.stringify(recoveries.length > 0 ? { ...found, recoveries } : found));
  else if (!found.ok) terminal.print(`Failed: the log is not as it was written. ${found.message}`);
  else {
    terminal.print(`Unchanged: all ${counted(found.size, "event")} are as this server wrote them. Root: ${found.root}`);
    for (const { text } of recoveries) terminal.print(text);
    terminal.print(
      "This rests on the server's keys. To check whoever holds those too, give --trust and --fingerprint.",
    );
  }
  return found.ok ? EXIT.done : EXIT.refused;
}

/** The server's daily check, now and at full speed. */
export async function verifyOnRecord(services: Services, flags: VerifyFlags, terminal: Terminal): Promise<ExitStatus> {
  const { index, body } = await checkInFull(services, (done, total) =>
    terminal.progress("Checking events", done, total),
  );
  const { size, damage } = body;
  const said =
    damage === null
      ? `Unchanged: all ${counted(size, "event")} are as this server wrote them.`
      : `Failed: the log is not as it was written. ${damage}`;
  const result = { ok: damage === null, size, message: damage ?? undefined, event: index };
  terminal.print(flags.json ? JSON.stringify(result) : `${said} Event ${index} records this.`);
  return result.ok ? EXIT.done : EXIT.refused;
}

async function recoveriesIn(place: LogPlace) {
  const log = await openReader({ ...place, streams: STREAM_RULES });
  return (await log.stream(GOVERNANCE))
    .map(assumeEvent)
    .filter((event) => event.type === "log.recovered")
    .map((event) => ({ event: event.index, hasGap: !!event.body.successor, text: explainRecovery(event) }));
}

/** The checks of a pack, on one that never leaves this host. Where trust demands anchors, it ends at the last. */
async function verifyAsPack(place: LogPlace, flags: VerifyFlags, terminal: Terminal): Promise<ExitStatus> {
  const trust = flags.trust === undefined ? undefined : await readTrust(flags.trust);
  const since = flags.since === undefined ? [] : [(await readCheckpoint(flags.since)).size];
  const anchored = trust
    ? !!trust.quorum || trust.authorities.length + trust.sigstoreRoots.length > 0
    : !!flags.fingerprint;
  const { log, order } = await orderWholeLog(place, { anchored, since });
  const progress = (done: number, total: number) => terminal.progress("Reading events", done, total);
  const scratch = await mkdtemp(join(tmpdir(), "flowledger-verify-"));
  try {
    const path = join(scratch, "log.zip");
    await writeWhole(path, (sink) => writePack(log, { ...order, progress }, sink));
    return await verifyEvidence(path, flags, terminal);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
