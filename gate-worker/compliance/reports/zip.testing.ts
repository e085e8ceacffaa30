import { buffer } from "node:stream/consumers";
import { readZip } from "../../../evidence/archive/read-zip.ts";

export async function filesOf(zip) {
  const files = new Map();
  for (const [path, file] of await readZip(new Blob([zip]))) files.set(path, await buffer(file.chunks()));
  return files;
}
