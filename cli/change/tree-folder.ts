import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkPolicy } from "../../flow/change/checked-tree.ts";
import { type Files, FOLDERS, listPath, POLICY_PATH } from "../../flow/change/tree.ts";
import { listTooLarge } from "../../flow/content/list.ts";
import type { PolicyShelf } from "../../flow/governance/policy-shelf.ts";
import { LIMITS } from "../../flow/limits.ts";
import type { Policy } from "../../flow/policy/policy.ts";
import { Refusal } from "../../flow/refusal.ts";
import { readListFile } from "../../gate-worker/governance/index.ts";

/** The mark is kept, so that a checkout gives back the very bytes. */
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** What Excel saves a list as. In the tree each becomes `lists/NAME.csv`. */
const LIST_FILE = /^lists\/([^/]+)\.(?:csv|txt|tsv|xlsx)$/i;

function* pathsAt(root: string, path: string): Iterable<string> {
  const place = join(root, path);
  const entry = lstatSync(place);
  if (entry.isDirectory()) {
    // Excel keeps a file named `~$NAME` beside a workbook that is open.
    for (const name of readdirSync(place).sort())
      if (!/^(?:\.|~\$)/.test(name)) yield* pathsAt(root, `${path}/${name}`);
    return;
  }
  if (!entry.isFile())
    throw new Refusal("invalid", `${place} is a link or a device, and a governed tree holds plain files only.`);
  yield path;
}

/** The tree's five folders. Anything beside them, and every name that starts with a dot, is the team's own. */
const listPaths = (root: string): string[] =>
  FOLDERS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) => [...pathsAt(root, folder)]);

function readText(place: string): string {
  if (statSync(place).size > LIMITS.valueBytes)
    throw new Refusal("limit", `${place} is larger than 4 MiB (valueBytes).`);
  try {
    return utf8.decode(readFileSync(place));
  } catch (cause) {
    throw new Refusal("invalid", `${place} cannot be read as UTF-8 text.`, { cause });
  }
}

export function readListBytes(place: string): Uint8Array {
  if (statSync(place).size > LIMITS.listBytes) throw listTooLarge(place);
  return readFileSync(place);
}

/** The CSV text of the file of one of a policy's lists. */
export function readList(policy: Policy, name: string, place: string): Promise<string> {
  const source = policy.sources.get(name);
  if (source?.kind !== "list") throw new Refusal("invalid", `The policy declares no list for ${listPath(name)}.`);
  return readListFile(source, readListBytes(place), place);
}

/** `policies` says how a policy text that has been in force is read. */
export async function readFolder(root: string, policies: PolicyShelf): Promise<Files> {
  const paths = listPaths(root);
  const files = new Map(
    paths.filter((path) => !LIST_FILE.test(path)).map((path) => [path, readText(join(root, path))]),
  );
  for (const path of paths) {
    const name = LIST_FILE.exec(path)?.[1];
    if (name === undefined) continue;
    if (files.has(listPath(name)))
      throw new Refusal("invalid", `${root} has two files for the list ${name}. Keep one.`);
    const { policy } = checkPolicy(new Map([...files].filter(([one]) => one === POLICY_PATH)), policies);
    files.set(listPath(name), await readList(policy, name, join(root, path)));
  }
  return files;
}

/** An editor adds or drops the byte-order mark unasked, so a file that differs by nothing else has not been edited. */
export async function editedIn(root: string, files: Files, policies: PolicyShelf): Promise<Files> {
  const bare = (text: string) => text.replace(/^\uFEFF/, "");
  const edited = new Map(await readFolder(root, policies));
  for (const [path, text] of files) {
    const held = edited.get(path);
    if (held !== undefined && bare(held) === bare(text)) edited.set(path, text);
  }
  return edited;
}

export function writeFolder(root: string, files: Files, force: boolean): void {
  const lost = listPaths(root)
    .filter((path) => !files.has(path) || !readFileSync(join(root, path)).equals(Buffer.from(files.get(path) ?? "")))
    .sort();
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
