import {
  applyPatch,
  createTwoFilesPatch,
  FILE_HEADERS_ONLY,
  formatPatch,
  parsePatch,
  type StructuredPatch,
} from "diff";
import { LIMITS } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { diffRows } from "./row-diff.ts";
import { changedPaths, type Files, isListPath } from "./tree.ts";

const NO_FILE = "/dev/null";
const PLAIN_FILE = "100644";

/** Past this many changed lines a file is shown as replaced whole, since the shortest diff takes quadratic time. */
const MOST_EDITS = 2000;

/** A hunk that is not where it says is searched for, which in a file of equal lines takes quadratic time. */
const MOST_COMPARISONS = 10_000_000;

const MOST_PATCHES_OF_LIST = 8;

export interface FilePatch {
  /** Absent where the file is created. */
  readonly from: string | undefined;
  /** Absent where the file is deleted. */
  readonly to: string | undefined;
  readonly patch: StructuredPatch;
}

export interface Diff {
  readonly files: readonly FilePatch[];
  /** What it does besides changing the text of plain files, if anything. */
  readonly special: string | undefined;
}

export const patchedPath = ({ from, to }: FilePatch): string => to ?? from ?? "";

const malformed = (cause: string) => new Refusal("invalid", `This is not a unified diff: ${cause}.`);

const pathOf = (name: string | undefined) => (name === NO_FILE ? undefined : name?.replace(/^[ab]\//, ""));

function specialIn(text: string, files: readonly FilePatch[]): string | undefined {
  // The parser drops the mode of an `index` line and a binary patch. No line of a hunk can start like these.
  const indexModes = [...text.matchAll(/^index \S+ (\d+)/gm)].map(([, mode]) => mode);
  const modes = [...indexModes, ...files.flatMap(({ patch }) => [patch.oldMode, patch.newMode])];
  if (modes.some((mode) => mode !== undefined && mode !== PLAIN_FILE)) return "a link, a submodule or a change of mode";
  if (/^GIT binary patch/m.test(text) || files.some(({ patch }) => patch.isBinary)) return "a binary file";
  const moves = files.some(({ from, to, patch }) => patch.isRename || patch.isCopy || (from && to && from !== to));
  return moves ? "a rename or a copy" : undefined;
}

/** Rows change all over a list, so its hunks count as one. But each of its patches takes a pass over the whole file. */
function requireFewHunks(files: readonly FilePatch[]): void {
  const patchesOfList = new Map<string, number>();
  let hunks = 0;
  for (const file of files) {
    const path = patchedPath(file);
    hunks += isListPath(path) ? 1 : Math.max(file.patch.hunks.length, 1);
    if (!isListPath(path)) continue;
    const patches = (patchesOfList.get(path) ?? 0) + 1;
    if (patches > MOST_PATCHES_OF_LIST) throw new Refusal("limit", "Give all the hunks of a list under one header.");
    patchesOfList.set(path, patches);
  }
  if (hunks > LIMITS.hunksPerDiff) {
    throw new Refusal("limit", `The diff has more than ${LIMITS.hunksPerDiff} hunks (hunksPerDiff).`);
  }
}

export function readDiff(text: string): Diff {
  if (text.length > LIMITS.diffBytes) {
    const hint = "To change more of a list, send its file: on its page, or with `flowledger change rows`.";
    throw new Refusal("limit", `The diff is larger than 2 MiB (diffBytes). ${hint}`);
  }
  let patches: StructuredPatch[];
  try {
    patches = parsePatch(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw malformed((error as Error).message.slice(0, 200));
  }
  const files = patches.map((patch) => ({ from: pathOf(patch.oldFileName), to: pathOf(patch.newFileName), patch }));
  requireFewHunks(files);
  if (files.length === 0 || files.some(({ from, to }) => from === undefined && to === undefined)) {
    throw malformed('each file needs its "---" and "+++" lines');
  }
  return { files, special: specialIn(text, files) };
}

/** The tree as the diff would leave it. */
export function patched(before: Files, { files }: Diff): Files {
  const after = new Map(before);
  let comparisons = 0;
  function compareLine(_number: number, line: string, _operation: string, expected: string): boolean {
    if (++comparisons <= MOST_COMPARISONS) return line === expected;
    throw new Refusal(
      "limit",
      "The diff's hunks are too far from where they say. Make it again from the current files.",
    );
  }
  for (const file of files) {
    const { from, to, patch } = file;
    const path = patchedPath(file);
    const misfit = (cause: string) => new Refusal("invalid", `The diff does not apply to ${path}: ${cause}.`);
    const old = after.get(path);
    if (from === undefined && old !== undefined) throw misfit("it exists already");
    if (old === undefined && from !== undefined && patch.hunks.some(({ oldLines }) => oldLines > 0))
      throw misfit("there is no such file");
    const text = applyPatch(old ?? "", patch, { compareLine });
    if (text === false) throw misfit("the lines that it expects are not there");
    if (to === undefined && text !== "") throw misfit("it deletes only a part of the file");
    if (to === undefined) after.delete(path);
    else after.set(path, text);
  }
  return after;
}

function diffOfFile(path: string, before: string | undefined, after: string | undefined): string {
  const names = [before === undefined ? NO_FILE : `a/${path}`, after === undefined ? NO_FILE : `b/${path}`] as const;
  const options = { headerOptions: FILE_HEADERS_ONLY, context: 3 };
  if (isListPath(path) && (before || after)) {
    const [oldFileName, newFileName] = names;
    const hunks = diffRows(before ?? "", after ?? "");
    return formatPatch(
      { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks },
      FILE_HEADERS_ONLY,
    );
  }
  if (!before || !after) return createTwoFilesPatch(...names, before ?? "", after ?? "", undefined, undefined, options);
  const shortest = createTwoFilesPatch(...names, before, after, undefined, undefined, {
    ...options,
    maxEditLength: MOST_EDITS,
  });
  return shortest ?? diffOfFile(path, before, undefined) + diffOfFile(path, undefined, after);
}

export const diffBetween = (before: Files, after: Files): string =>
  changedPaths(before, after)
    .map((path) => diffOfFile(path, before.get(path), after.get(path)))
    .join("");
