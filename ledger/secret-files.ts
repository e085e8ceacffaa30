import { readdirSync, readFileSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { syncPath } from "../db/sync-path.ts";
import { unusableKeys } from "./key-folder.ts";
import { formatNextSecret, parseSecret, type Secret, secretFileName } from "./secret.ts";
import { createSynced } from "./synced-file.ts";

/** The secrets of a key folder: `secret`, `secret-2` and so on. One that has been read outlives its file in memory. */
export class SecretFiles {
  readonly folder: string;
  readonly #origin: string;
  readonly #held = new Map<number, Secret>();

  constructor(folder: string, origin: string) {
    this.folder = folder;
    this.#origin = origin;
  }

  /** The numbers of the files that are there now, oldest first. */
  list(): number[] {
    const numbers = readdirSync(this.folder).flatMap((name) => {
      const match = /^secret(?:-([2-9]|[1-9]\d{1,3}))?$/.exec(name);
      return match ? Number(match[1] ?? 1) : [];
    });
    return numbers.sort((one, other) => one - other);
  }

  /** Reads all the files, and returns the newest. */
  readAll(): Secret {
    return (
      this.list()
        .map((number) => this.#read(number))
        .at(-1) ?? this.#read(1)
    );
  }

  /** Looks in the folder for one that is not held yet, so that a running server can be handed a secret. */
  find(number: number): Secret | undefined {
    return this.#held.get(number) ?? this.findAfresh(number);
  }

  /** For a secret that is about to come into force. Until then its file may have been replaced. */
  findAfresh(number: number): Secret | undefined {
    return this.list().includes(number) ? this.#read(number) : undefined;
  }

  path(number: number): string {
    return join(this.folder, secretFileName(number));
  }

  /** Writes the secret after `previous`, which carries the lasting keys, those for `purposes` among them. */
  async add(previous: Secret, purposes: readonly string[]): Promise<Secret> {
    await createSynced(this.path(previous.number + 1), formatNextSecret(this.#origin, previous, purposes));
    return this.#read(previous.number + 1);
  }

  /** Removes the name before it overwrites the bytes, so that a crash leaves no damaged file to stop the next start. */
  async destroy(number: number): Promise<void> {
    const file = await open(this.path(number), "r+");
    try {
      await rm(this.path(number));
      syncPath(this.folder);
      const { size, nlink } = await file.stat();
      // Bytes that still have a name belong to someone else too, such as a backup made of links.
      if (nlink === 0) await file.write(Buffer.alloc(size), 0, size, 0).then(() => file.sync());
    } finally {
      await file.close();
    }
  }

  #read(number: number): Secret {
    try {
      const secret = parseSecret(this.#origin, number, readFileSync(this.path(number), "utf8"));
      this.#held.set(number, secret);
      return secret;
    } catch (cause) {
      throw unusableKeys(this.folder, cause);
    }
  }
}
