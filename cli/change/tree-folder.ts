import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { changedPaths, type Files, FOLDERS } from "../../flow/change/tree.ts";
import { LIMITS } from "../../flow/limits.ts";
import { Refusal } from "../../flow/refusal.ts";

/** The mark is kept, so that a checkout gives back the very bytes. */
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function* filesAt(root: string, path: string): Iterable<[string, string]> {
  const place = join(root, path);
  const entry = lstatSync(place);
  if (entry.isDirectory()) {
    for (const name of readdirSync(place).sort()) if (!name.startsWith(".")) yield* filesAt(root, `${path}/${name}`);
    return;
  }
  if (!entry.isFile())
    throw new Refusal("invalid", `${place} is a link or a device, and a governed tree holds plain files only.`);
  if (entry.size > LIMITS.valueBytes) throw new Refusal("limit", `${place} is larger than 4 MiB (valueBytes).`);
  try {
    yield [path, utf8.decode(readFileSync(place))];
  } catch (cause) {
    throw new Refusal("invalid", `${place} cannot be read as UTF-8 text.`, { cause });
  }
}

/** The tree's five folders. Anything beside them, and every name that starts with a dot, is the team's own. */
export function readFolder(root: string): Files {
  return new Map(
    FOLDERS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) => [...filesAt(root, folder)]),
  );
}

/** An editor adds or drops the byte-order mark unasked, so a file that differs by nothing else has not been edited. */
export function editedIn(root: string, files: Files): Files {
  const bare = (text: string) => text.replace(/^\uFEFF/, "");
  const edited = new Map(readFolder(root));
  for (const [path, text] of files) {
    const held = edited.get(path);
    if (held !== undefined && bare(held) === bare(text)) edited.set(path, text);
  }
  return edited;
}

export function writeFolder(root: string, files: Files, force: boolean): void {
  const held = readFolder(root);
  const lost = changedPaths(held, files).filter((path) => held.has(path));
  if (lost.length > 0 && !force) {
    throw new Refusal(
      "conflict",
      `This would overwrite or remove ${lost.join(", ")} in ${root}. Add --force to do so.`,
    );
  }
  for (const path of lost) rmSync(join(root, path));
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
