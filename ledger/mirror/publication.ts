import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { checkpointIn } from "../saved-checkpoint.ts";

const DRAFTS = ".drafts";

export async function readIfThere(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/**
 * One writer's way of taking a folder to a checkpoint of `size` events, beside other writers and without a lock that a
 * crash could leave behind. Each file is a draft first, named for that size. A writer lays down its checkpoint's draft,
 * removes all smaller drafts, gives way to any larger draft or checkpoint, and only then renames. So of two writers the
 * smaller either sees the larger or loses its draft, and the checkpoint never goes back.
 */
export class Publication {
  readonly #folder: string;
  readonly #size: number;
  readonly #unsynced = new Set<string>();

  constructor(folder: string, size: number) {
    this.#folder = folder;
    this.#size = size;
  }

  /** Whole or not at all. */
  async put(path: string, content: Uint8Array | string): Promise<void> {
    const target = join(this.#folder, path);
    await mkdir(dirname(target), { recursive: true });
    await rename(await this.#draft("file", content), target);
    this.relyOn(path);
  }

  /** Has a file's name on the disk before the checkpoint, whoever wrote it. */
  relyOn(path: string): void {
    for (let parent = dirname(path); parent !== "."; parent = dirname(parent)) this.#unsynced.add(parent);
  }

  /** False if another writer has a larger checkpoint. */
  async publish(checkpoint: string): Promise<boolean> {
    for (const path of [...this.#unsynced, "."]) await syncFolder(join(this.#folder, path));
    const draft = await this.#draft("checkpoint", checkpoint);
    for (const name of await this.#drafts()) {
      if (Number.parseInt(name, 10) < this.#size) await rm(join(this.#folder, DRAFTS, name), { force: true });
    }
    if (await this.isOvertaken()) return rm(draft, { force: true }).then(() => false);
    await rename(draft, join(this.#folder, "checkpoint"));
    await syncFolder(this.#folder);
    return true;
  }

  /** The drafts first, since a draft becomes the checkpoint and not the other way round. */
  async isOvertaken(): Promise<boolean> {
    const isLarger = (name: string) => name.endsWith(".checkpoint") && Number.parseInt(name, 10) > this.#size;
    return (await this.#drafts()).some(isLarger) || ((await checkpointIn(this.#folder))?.size ?? 0) > this.#size;
  }

  async #drafts(): Promise<string[]> {
    await mkdir(join(this.#folder, DRAFTS), { recursive: true });
    return readdir(join(this.#folder, DRAFTS));
  }

  async #draft(kind: "file" | "checkpoint", content: Uint8Array | string): Promise<string> {
    const draft = join(this.#folder, DRAFTS, `${this.#size}-${randomUUID()}.${kind}`);
    await mkdir(dirname(draft), { recursive: true });
    try {
      await writeFile(draft, content, { flush: true });
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
    return draft;
  }
}

/** Windows cannot sync a folder. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
