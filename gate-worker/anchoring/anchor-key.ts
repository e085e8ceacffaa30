import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { AnchorError } from "../../ledger/anchors/anchor.ts";
import { spkiOf } from "../../ledger/anchors/spki.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import { writeSynced } from "../../ledger/synced-file.ts";

/** Named for its public key, so that a file changes nothing until an event names it. */
function pathOf(folder: string, spki: string): string {
  return join(folder, "keys", `anchor-${Buffer.from(nodeSha256(spki)).toString("hex", 0, 8)}.pem`);
}

/** Makes a P-256 key in the data folder, and returns its public key. */
export async function createAnchorKey(folder: string): Promise<string> {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  await writeSynced(pathOf(folder, spkiOf(privateKey)), String(privateKey.export({ type: "pkcs8", format: "pem" })));
  return spkiOf(privateKey);
}

export async function loadAnchorKey(folder: string, spki: string): Promise<KeyObject> {
  try {
    return createPrivateKey(await readFile(pathOf(folder, spki)));
  } catch (cause) {
    throw new AnchorError("refused", "The anchor key is not in the data folder. Restore it, or rotate it.", { cause });
  }
}
