import { createPublicKey, type KeyObject, sign } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { NoteSigner } from "./format/note.ts";
import { ED25519, verifierKey } from "./format/vkey.ts";
import { createKeyFolder, keyFolderPath, mountedKeyFolder, readPrivateKeys, unusableKeys } from "./key-folder.ts";
import { nodeSha256 } from "./node-sha256.ts";
import type { Secret } from "./secret.ts";
import { SecretFiles } from "./secret-files.ts";

export interface Keys {
  /** The log's name, and that of each of its signing keys. */
  readonly origin: string;
  /** Every key that has signed for the log, oldest first: `log-1.pem`, `log-2.pem` and so on. */
  readonly signers: readonly NoteSigner[];
  /** As read, the newest in the folder. For an open log, the one in force. */
  readonly secret: Secret;
  readonly secrets: SecretFiles;
}

/** Reads the keys of a data folder, and makes them on first use unless they are mounted. */
export async function loadKeys(folder: string): Promise<Keys> {
  const keyFolder = keyFolderPath(folder);
  if (!mountedKeyFolder() && !existsSync(keyFolder)) await createKeyFolder(keyFolder);
  return readKeys(keyFolder);
}

export function readKeys(keyFolder: string): Keys {
  try {
    return parseKeys(keyFolder);
  } catch (cause) {
    throw unusableKeys(keyFolder, cause);
  }
}

function parseKeys(keyFolder: string): Keys {
  const origin = readFileSync(join(keyFolder, "origin"), "utf8").trim();
  const secrets = new SecretFiles(keyFolder, origin);
  const secret = secrets.readAll();
  const signers = readPrivateKeys(keyFolder, "log").map((privateKey) => createNoteSigner(origin, privateKey));
  if (signers.length === 0) throw new Error("there is no signing key, such as log-1.pem.");
  return { origin, signers, secret, secrets };
}

export function createNoteSigner(origin: string, privateKey: KeyObject): NoteSigner {
  if (privateKey.asymmetricKeyType !== "ed25519") throw new Error("a signing key is not an Ed25519 key.");
  const publicKey = Buffer.from(createPublicKey(privateKey).export({ format: "jwk" }).x ?? "", "base64url");
  return { key: verifierKey(nodeSha256, origin, ED25519, publicKey), sign: (text) => sign(null, text, privateKey) };
}
