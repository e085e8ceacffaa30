import { CONSOLE } from "../../../flow/events/scalars.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { toSpki } from "../../../ledger/anchors/spki.ts";
import { LedgerError } from "../../../ledger/format/error.ts";
import { formatHandover } from "../../../ledger/format/handover.ts";
import { signNote } from "../../../ledger/format/note.ts";
import { formatVkey, parseVkey } from "../../../ledger/format/vkey.ts";
import {
  addPrivateKey,
  type KeyKind,
  keyFolderPath,
  mountedKeyFolder,
  readPrivateKeys,
} from "../../../ledger/key-folder.ts";
import { readKeys } from "../../../ledger/keys.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import { keysUnder } from "../../../ledger/succession.ts";
import type { Services } from "../../core/index.ts";

const keyInForce = (governance: Governance) => anchoringView(governance).logKeys.at(-1)?.body.vkey;

/** Mounted keys are never written to, so there the operator has added the next one. */
async function addKeyUnlessMounted(folder: string, kind: KeyKind): Promise<void> {
  if (!mountedKeyFolder()) await addPrivateKey(keyFolderPath(folder), kind);
}

const noNewKey = (kind: KeyKind) =>
  new Refusal(
    "conflict",
    `The mounted keys hold no new ${kind} key. Make one with "flowledger keyset add ${kind}-key", and mount it on every instance.`,
  );

const lacksKey = (folder: string) =>
  new LedgerError("wrong-keys", `The log's key in force is not in ${keyFolderPath(folder)}. Copy it there.`);

/** Returns the new verifier key. */
export async function rotateLogKey(services: Services): Promise<string> {
  const outgoing = keyInForce(services.gate.governance);
  await addKeyUnlessMounted(services.folder, "log");
  await handOver(services);
  if (services.log.vkey === outgoing) throw noNewKey("log");
  return services.log.vkey;
}

/** Finishes a rotation that a crash cut short, and follows another instance's. */
export async function keepKeyInForce(services: Services): Promise<void> {
  if (services.log.vkey !== keyInForce(services.gate.governance)) await handOver(services);
}

/**
 * The outgoing key must sign no tree that holds its own handover. So from the moment that another process's rotation is
 * seen, nothing is signed until the new key has been loaded. Returns the way to stop.
 */
export function followRotations(services: Services): () => void {
  const { folder, log, gate, logger } = services;
  const refuse = () => {
    throw lacksKey(folder);
  };
  return log.subscribe((leaves) => {
    if (!leaves.some(({ entry }) => entry.type === "log-key.rotated") || log.vkey === keyInForce(gate.governance))
      return;
    log.signWith([{ key: parseVkey(nodeSha256, log.vkey), sign: refuse }]);
    keepKeyInForce(services).catch((error) => logger.error({ err: error }, "Following the log's key failed"));
  });
}

/** Signs with the folder's newest key from now on, and has the key in force name it, unless that has been done. */
async function handOver({ folder, log, gate }: Services): Promise<void> {
  const { signers } = keysUnder({ ...readKeys(keyFolderPath(folder)), secret: log.secret }, log.origin);
  const newest = signers.at(-1);
  const signerOf = (vkey: string | undefined) => signers.find(({ key }) => formatVkey(key) === vkey);
  if (!newest || !signerOf(keyInForce(gate.governance))) throw lacksKey(folder);
  // The switch comes first: the outgoing key must sign no tree that holds its own handover.
  log.signWith([newest]);
  await gate.record((recorder) => {
    const outgoing = signerOf(keyInForce(recorder.governance));
    if (!outgoing) throw lacksKey(folder);
    if (outgoing === newest) return;
    const handover = signNote(formatHandover({ from: outgoing.key, to: newest.key, size: recorder.next }), [outgoing]);
    recorder.append("log-key.rotated", CONSOLE, { vkey: formatVkey(newest.key), handover });
  });
}

/** Returns the new public key. */
export async function rotateAnchorKey({ folder, gate }: Services): Promise<string> {
  await addKeyUnlessMounted(folder, "anchor");
  const newest = readPrivateKeys(keyFolderPath(folder), "anchor").at(-1);
  const key = newest && toSpki(newest);
  if (!key || anchoringView(gate.governance).anchorKeys.some(({ body }) => body.key === key)) throw noNewKey("anchor");
  if (newest.asymmetricKeyDetails?.namedCurve !== "prime256v1") {
    throw new Refusal("invalid", "The newest anchor key is not a P-256 key.");
  }
  await gate.record((recorder) => recorder.append("anchor-key.rotated", CONSOLE, { key }));
  return key;
}
