import { createPrivateKey, createPublicKey, generateKeyPairSync, hkdfSync, randomBytes, sign } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { syncPath } from "../db/sync-path.ts";
import { LedgerError } from "./format/error.ts";
import type { NoteSigner } from "./format/note.ts";
import { ED25519, verifierKey } from "./format/vkey.ts";
import { nodeSha256 } from "./node-sha256.ts";
import { writeSynced } from "./synced-file.ts";

const SECRET_BYTES = 32;

export interface Keys {
  /** The log's name, and that of each of its signing keys. */
  readonly origin: string;
  /** Every key that has signed for the log, oldest first: `log-1.pem`, `log-2.pem` and so on. */
  readonly signers: readonly NoteSigner[];
  /** 32 bytes that are the same for the same purpose, and say nothing of any other's. */
  derive(purpose: string): Uint8Array;
}

/** Reads `keys` in the data folder, and makes it on first use. */
export async function loadKeys(folder: string): Promise<Keys> {
  const keys = join(folder, "keys");
  if (!existsSync(keys)) await createKeys(folder);
  try {
    return readKeys(keys);
  } catch (cause) {
    throw new LedgerError("wrong-keys", `The keys in ${keys} cannot be used: ${(cause as Error).message}`, { cause });
  }
}

/** Adds a signing key to the data folder, and returns the keys with it as the newest. */
export async function addLogKey(folder: string): Promise<Keys> {
  const keys = join(folder, "keys");
  await writeSynced(join(keys, `log-${(logKeyNumbers(keys).at(-1) ?? 0) + 1}.pem`), newLogKey());
  return loadKeys(folder);
}

function readKeys(keys: string): Keys {
  const read = (name: string) => readFileSync(join(keys, name), "utf8").trim();
  const origin = read("origin");
  const secret = Buffer.from(read("secret"), "hex");
  if (secret.length !== SECRET_BYTES) throw new Error(`the secret is not ${SECRET_BYTES} bytes in hex.`);
  const signers = logKeyNumbers(keys).map((number) => signerOf(origin, read(`log-${number}.pem`)));
  if (signers.length === 0) throw new Error("there is no signing key.");
  return { origin, signers, derive: (purpose) => Buffer.from(hkdfSync("sha256", secret, origin, purpose, 32)) };
}

function logKeyNumbers(keys: string): number[] {
  const numbers = readdirSync(keys).flatMap((name) => /^log-([1-9]\d*)\.pem$/.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((one, other) => one - other);
}

function signerOf(origin: string, pem: string): NoteSigner {
  const privateKey = createPrivateKey(pem);
  if (privateKey.asymmetricKeyType !== "ed25519") throw new Error("a signing key is not an Ed25519 key.");
  const publicKey = Buffer.from(createPublicKey(privateKey).export({ format: "jwk" }).x ?? "", "base64url");
  return { key: verifierKey(nodeSha256, origin, ED25519, publicKey), sign: (text) => sign(null, text, privateKey) };
}

function newLogKey(): string {
  return String(generateKeyPairSync("ed25519").privateKey.export({ format: "pem", type: "pkcs8" }));
}

/** Renames a finished folder into place, so that a crash or a second process never leaves half a set. */
async function createKeys(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(join(folder, "keys-"));
  try {
    await writeSynced(join(draft, "origin"), `flowledger/${randomBytes(12).toString("hex")}\n`);
    await writeSynced(join(draft, "secret"), `${randomBytes(SECRET_BYTES).toString("hex")}\n`);
    await writeSynced(join(draft, "log-1.pem"), newLogKey());
    renameSync(draft, join(folder, "keys"));
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(join(folder, "keys"))) throw error;
  }
  syncPath(folder);
}
