import { createReadStream, openAsBlob } from "node:fs";
import { opendir, stat } from "node:fs/promises";
import { join } from "node:path";
import { Flaw, MAX_FILES, type PackFile, type PackFiles, tooManyFiles, withoutWrappingFolder } from "./files.ts";
import { inflateInLargeChunks } from "./node-inflate.ts";
import { readZip } from "./read-zip.ts";

/** A pack on disk: a zip, or the folder that it was unpacked into. */
export async function openPack(path: string): Promise<PackFiles> {
  const found = await stat(path);
  if (found.isDirectory()) return withoutWrappingFolder(await readFolder(path));
  if (!found.isFile()) throw new Flaw(undefined, "This is neither a zip nor a folder.");
  inflateInLargeChunks();
  return readZip(await openAsBlob(path));
}

async function readFolder(root: string): Promise<PackFiles> {
  const files = new Map<string, PackFile>();
  const folders = [""];
  for (const folder of folders) {
    for await (const entry of await opendir(join(root, folder))) {
      if (files.size + folders.length > MAX_FILES) throw tooManyFiles();
      const path = folder + entry.name;
      const onDisk = join(root, path);
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (!entry.isFile()) throw new Flaw(path, "is a link or a device, and a pack holds only files.");
      else files.set(path, { bytes: (await stat(onDisk)).size, chunks: () => createReadStream(onDisk) });
    }
  }
  return files;
}
