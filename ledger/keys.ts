import { createPublicKey, hkdfSync, type KeyObject, sign } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LedgerError } from "./format/error.ts";
import type { NoteSigner } from "./format/note.ts";
import { ED25519, verifierKey } from "./format/vkey.ts";
import { createKeyFolder, keyFolderPath, mountedKeyFolder, readPrivateKeys, SECRET_BYTES } from "./key-folder.ts";
import { nodeSha256 } from "./node-sha256.ts";

const SECRET = new RegExp(`^[0-9a-f]{${2 * SECRET_BYTES}}$`, "i");

export interface Keys {
  /** The log's name, and that of each of its signing keys. */
  readonly origin: string;
  /** Every key that has signed for the log, oldest first: `log-1.pem`, `log-2.pem` and so on. */
  readonly signers: readonly NoteSigner[];
  /** 32 bytes that are the same for the same purpose, and say nothing of any other's. */
  derive(purpose: string): Uint8Array;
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
    const { code, path, message } = cause as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? `${path} is missing.` : message;
    throw new LedgerError("wrong-keys", `The keys in ${keyFolder} cannot be used: ${reason}`, { cause });
  }
}

function parseKeys(keyFolder: string): Keys {
  const read = (name: string) => readFileSync(join(keyFolder, name), "utf8").trim();
  const [origin, hex] = [read("origin"), read("secret")];
  if (!SECRET.test(hex)) throw new Error(`the secret is not ${SECRET_BYTES} bytes in hex.`);
  const secret = Buffer.from(hex, "hex");
  const signers = readPrivateKeys(keyFolder, "log").map((privateKey) => createNoteSigner(origin, privateKey));
  if (signers.length === 0) throw new Error("there is no signing key, such as log-1.pem.");
  const derived = new Map<string, Buffer>();
  function derive(purpose: string): Buffer {
    const key = derived.get(purpose) ?? Buffer.from(hkdfSync("sha256", secret, origin, purpose, 32));
    derived.set(purpose, key);
    return key;
  }
  return { origin, signers, derive };
}

export function createNoteSigner(origin: string, privateKey: KeyObject): NoteSigner {
  if (privateKey.asymmetricKeyType !== "ed25519") throw new Error("a signing key is not an Ed25519 key.");
  const publicKey = Buffer.from(createPublicKey(privateKey).export({ format: "jwk" }).x ?? "", "base64url");
  return { key: verifierKey(nodeSha256, origin, ED25519, publicKey), sign: (text) => sign(null, text, privateKey) };
}
