import { createPrivateKey, createPublicKey, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bytesToHex } from "@noble/hashes/utils.js";
import { isDatabaseError } from "../../db/error.ts";
import { lockFolder } from "../../db/folder-lock.ts";
import { syncPath } from "../../db/sync-path.ts";
import { LedgerError } from "../format/error.ts";
import type { NoteSigner } from "../format/note.ts";
import { NO_TRUST, type Trust } from "../format/trust.ts";
import { ED25519, ED25519_COSIGNATURE, formatVkey, parseVkey, type VerifierKey, verifierKey } from "../format/vkey.ts";
import { Mutex } from "../mutex.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { writeSynced } from "../synced-file.ts";
import type { WitnessMemory } from "./cosign-checkpoint.ts";

/** All that a witness keeps: its key, the keys of the logs that it follows, and each log's latest checkpoint. */
export class WitnessFolder implements WitnessMemory {
  readonly signer: NoteSigner;
  readonly mutex = new Mutex();
  readonly #path: string;

  /** Makes the folder and its key on first use. A name counts only then. */
  static async open(path: string, name = `witness/${randomBytes(6).toString("hex")}`): Promise<WitnessFolder> {
    if (!existsSync(join(path, "key.json"))) {
      mkdirSync(path, { recursive: true, mode: 0o700 });
      syncPath(dirname(path));
      const unlock = await lockWitness(path);
      try {
        const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
        signerOf(name, key);
        if (!existsSync(join(path, "key.json")))
          await writeSynced(join(path, "key.json"), JSON.stringify({ name, key }));
      } finally {
        unlock();
      }
    }
    return new WitnessFolder(path);
  }

  private constructor(path: string) {
    this.#path = path;
    const { name, key } = JSON.parse(readFileSync(join(path, "key.json"), "utf8"));
    this.signer = signerOf(name, key);
  }

  /** Two processes that cosigned from one folder could each extend it their own way. Returns the way to unlock. */
  lock(): Promise<() => void> {
    return lockWitness(this.#path);
  }

  /** Oldest first. */
  logKeys(): VerifierKey[] {
    const lines = this.#read("logs")?.split("\n") ?? [];
    return lines.filter((line) => line !== "").map((line) => parseVkey(nodeSha256, line));
  }

  /** A new key for a known log takes the old one's place. What was cosigned of that log still binds. */
  async follow(key: VerifierKey): Promise<void> {
    if (key.type !== ED25519) throw new LedgerError("malformed", `${key.name} is not the key of a log.`);
    const known = this.logKeys().map(formatVkey);
    if (known.includes(formatVkey(key))) return;
    await writeSynced(join(this.#path, "logs"), `${[...known, formatVkey(key)].join("\n")}\n`);
  }

  keyOf(origin: string): VerifierKey | undefined {
    return this.logKeys().findLast(({ name }) => name === origin);
  }

  latest(origin: string): string | undefined {
    return this.#read(fileOf(origin, "checkpoint"));
  }

  async remember(origin: string, cosigned: string): Promise<void> {
    await writeSynced(join(this.#path, fileOf(origin, "checkpoint")), cosigned);
  }

  async keepConflict(origin: string, cosigned: string, conflicting: string): Promise<void> {
    if (this.#read(fileOf(origin, "conflict")) !== undefined) return;
    await writeSynced(join(this.#path, fileOf(origin, "conflict")), `${cosigned}\n${conflicting}`);
  }

  /** Believes the logs that it follows, as far as this witness has cosigned them. */
  trust(): Trust {
    const { key } = this.signer;
    return { ...NO_TRUST, logKeys: this.logKeys().map((logKey) => ({ key: logKey })), witnesses: [key], quorum: key };
  }

  /** Only a file that is not there counts as empty. Any other failure would make the witness forget. */
  #read(file: string): string | undefined {
    try {
      const text = readFileSync(join(this.#path, file), "utf8");
      if (text === "") throw new Error(`The witness's file ${file} is empty. Restore it from a backup.`);
      return text;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }
}

const fileOf = (origin: string, extension: string) => `${bytesToHex(nodeSha256(origin))}.${extension}`;

function signerOf(name: string, pem: string): NoteSigner {
  const privateKey = createPrivateKey(pem);
  const publicKey = createPublicKey(privateKey).export({ type: "spki", format: "der" }).subarray(-32);
  return {
    key: verifierKey(nodeSha256, name, ED25519_COSIGNATURE, publicKey),
    sign: (message) => sign(null, message, privateKey),
  };
}

function lockWitness(path: string): Promise<() => void> {
  return lockFolder(path).catch((cause) => {
    if (!isDatabaseError(cause, "locked")) throw cause;
    throw new LedgerError("unavailable", `Another witness is running on ${path}.`, { cause });
  });
}
