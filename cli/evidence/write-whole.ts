import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { Refusal } from "../../flow/refusal.ts";
import type { Terminal } from "../terminal.ts";

/** Streams into a draft beside `path`, which takes its place only once it is complete. */
export async function writeWhole<Result>(
  path: string,
  write: (sink: WritableStream<Uint8Array>) => Promise<Result>,
): Promise<Result> {
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isFile()) throw new Refusal("invalid", `${path} is there already, and is not a file.`);
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.part`;
  const file = await open(draft, "wx", 0o600);
  try {
    const result = await write(new WritableStream({ write: (chunk) => file.appendFile(chunk) })).finally(() =>
      file.close(),
    );
    await rename(draft, path);
    return result;
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes a text that ends in a line feed to a file, or else to standard output. */
export async function deliver(text: string, out: string | undefined, terminal: Terminal): Promise<void> {
  if (out === undefined) return terminal.print(text.slice(0, -1));
  await writeWhole(out, (sink) => new Blob([text]).stream().pipeTo(sink));
  terminal.note(`Wrote ${out}.`);
}
