import { errorMessage } from "../../flow/wording.ts";
import { Flaw, type PackFiles } from "./files.ts";

async function* decode(files: PackFiles, path: string): AsyncIterable<string> {
  const file = files.get(path);
  if (!file) throw new Flaw(path, "is missing.");
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  try {
    for await (const chunk of file.chunks()) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (cause) {
    throw new Flaw(path, cause instanceof TypeError ? "is not UTF-8 text." : errorMessage(cause), { cause });
  }
}

export async function readText(files: PackFiles, path: string, maxBytes: number): Promise<string> {
  if ((files.get(path)?.bytes ?? 0) > maxBytes) throw new Flaw(path, `is over its limit of ${maxBytes} bytes.`);
  let text = "";
  for await (const part of decode(files, path)) text += part;
  return text;
}

/** A file's lines, in pages, holding no more than one page and one line at a time. */
export async function* readLines(files: PackFiles, path: string, maxLength: number): AsyncIterable<readonly string[]> {
  let rest = "";
  for await (const part of decode(files, path)) {
    const lines = part.split("\n");
    lines[0] = rest + lines[0];
    if (lines.some((line) => line.length > maxLength)) {
      throw new Flaw(path, `has a line over the limit of ${maxLength} characters.`);
    }
    rest = lines.pop() ?? "";
    if (lines.length > 0) yield lines;
  }
  if (rest !== "") throw new Flaw(path, "ends in the middle of a line.");
}

/** One line at a time, for a file that is read in step with another. */
export async function* eachLine(files: PackFiles, path: string, maxLength: number): AsyncGenerator<string, void> {
  for await (const page of readLines(files, path, maxLength)) yield* page;
}
