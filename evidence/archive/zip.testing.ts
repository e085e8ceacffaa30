import { buffer } from "node:stream/consumers";
import { readZip } from "./read-zip.ts";
import { writeZip } from "./write-zip.ts";

export async function collect(write: (sink: WritableStream<Uint8Array>) => Promise<unknown>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  await write(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  return Buffer.concat(chunks);
}

export function zipOf(contents: Record<string, string | Uint8Array>): Promise<Buffer> {
  async function* files() {
    for (const [path, content] of Object.entries(contents)) yield { path, chunks: [content] };
  }
  return collect((sink) => writeZip(files(), sink));
}

export async function unzip(zip: Uint8Array): Promise<Record<string, Buffer>> {
  const contents: Record<string, Buffer> = {};
  for (const [path, file] of await readZip(new Blob([zip]))) contents[path] = await buffer(file.chunks());
  return contents;
}

/** A pack's files in memory, as `verifyPack` opens them. */
export function inMemory(contents: Record<string, Buffer>) {
  const file = (bytes: Buffer) => ({
    bytes: bytes.length,
    async *chunks() {
      yield bytes;
    },
  });
  return async () => new Map(Object.entries(contents).map(([path, bytes]) => [path, file(bytes)]));
}
