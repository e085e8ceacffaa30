import { BASE_PROMPT_PATH, FOLDERS } from "./tree.ts";

const LONGEST_PATH = 200;

/** Means the same on every file system: ASCII, no leading or trailing dot, and none of the device names of Windows. */
const SEGMENT = /^(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9_]([\w.-]*[\w-])?$/i;

/** A path inside the tree, in its one spelling. */
export function isTreePath(path: string, folders: readonly string[] = FOLDERS): boolean {
  const [folder = "", ...below] = path.split("/");
  return (
    path.length <= LONGEST_PATH &&
    folders.includes(folder) &&
    below.length > 0 &&
    below.every((name) => SEGMENT.test(name))
  );
}

/** Another path that a checkout could not hold beside this one: it differs only in case, or is a folder of it. */
export function findCollision(path: string, others: Iterable<string>): string | undefined {
  const names = path.split("/");
  return [...others].find((other) => {
    const otherNames = other.split("/");
    const parting = names.findIndex((name, depth) => name !== otherNames[depth]);
    if (parting < 0 || parting === otherNames.length) return names.length !== otherNames.length;
    return names[parting]?.toLowerCase() === otherNames[parting]?.toLowerCase();
  });
}

/** Whether any file system or tool could take this path for the base prompt. It errs towards yes. */
export function spellsBasePrompt(path: string): boolean {
  const plain = path
    .replaceAll(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .normalize("NFKC")
    .replaceAll(/[\p{C}\p{DI}]/gu, "")
    .toLowerCase();
  const resolved: string[] = [];
  for (const name of plain.split(/[/\\]/)) {
    const [withoutStream = ""] = name.split(":");
    if (name.trim() === "..") resolved.pop();
    else if (/[^.\s]/.test(withoutStream)) resolved.push(withoutStream.trimStart().replace(/(?<![.\s])[.\s]+$/, ""));
  }
  return resolved.slice(-2).join("/") === BASE_PROMPT_PATH;
}
