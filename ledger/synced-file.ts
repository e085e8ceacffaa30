import { randomUUID } from "node:crypto";
import { link, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** Replaces a file whole or not at all, for its owner's eyes only, and returns once it is on the disk. */
export const writeSynced = (path: string, content: string): Promise<void> => putSynced(path, content, rename);

/** The same for a file that must never be replaced. If it exists, this fails with EEXIST. */
export const createSynced = (path: string, content: string): Promise<void> => putSynced(path, content, link);

async function putSynced(path: string, content: string, put: (draft: string, path: string) => Promise<void>) {
  const draft = `${path}.${randomUUID()}.new`;
  try {
    await writeFile(draft, content, { mode: 0o600, flush: true });
    await put(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  // Windows cannot sync a folder.
  if (process.platform === "win32") return;
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}
