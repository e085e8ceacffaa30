// The second of the two checks on a change. It shares no code and no constant with the proposal gate, on purpose.
import { applyPatch, parsePatch } from "diff";

type Texts = ReadonlyMap<string, string>;

export type Applied =
  | { readonly files: Texts; readonly rule?: undefined }
  | { readonly rule: "base-prompt" | "outside-surface"; readonly detail: string };

const NAME = "\\w(?:[\\w.-]*[\\w-])?";
const WRITABLE = new RegExp(`^(?:policy|lists|prompts|skills|agents)(?:/${NAME})+$`);
const NEVER_WRITTEN = /(?:^|[/\\])prompts[/\\]base\.md(?:$|\/)/i;
const NOT_PLAIN_TEXT =
  /^(?:(?:old mode|new mode|rename |copy |GIT binary|Binary files)|(?:new file mode|deleted file mode|index \S+) (?!100644))/m;

function refusalOf(paths: readonly string[], tree: Texts): Applied | undefined {
  const base = paths.find((path) => NEVER_WRITTEN.test(path));
  if (base !== undefined) return { rule: "base-prompt", detail: "the applier never writes the base prompt" };
  const spellings = new Map([...tree.keys()].map((path) => [path.toLowerCase(), path]));
  const foreign = paths.find(
    (path) => path.length > 200 || !WRITABLE.test(path) || (spellings.get(path.toLowerCase()) ?? path) !== path,
  );
  if (foreign === undefined) return undefined;
  return {
    rule: "outside-surface",
    detail: `${JSON.stringify(foreign.slice(0, 200))} is not on the applier's allowlist`,
  };
}

/** Works out a signed diff's tree from the diff itself, and writes only to paths on its own allowlist. */
export function applyDiff(tree: Texts, diff: string): Applied {
  const patches = parsePatch(diff.replace(/^\uFEFF/, "")).map((patch) => {
    const names = [patch.oldFileName, patch.newFileName].filter((name) => name !== "/dev/null");
    return { patch, paths: [...new Set(names.map((name) => (name ?? "").replace(/^[ab]\//, "")))] };
  });
  const refusal = refusalOf(
    patches.flatMap(({ paths }) => paths),
    tree,
  );
  if (refusal) return refusal;
  if (NOT_PLAIN_TEXT.test(diff) || patches.some(({ paths }) => paths.length !== 1)) {
    return { rule: "outside-surface", detail: "the applier changes only the text of plain files, each in its place" };
  }

  const files = new Map(tree);
  for (const { patch, paths } of patches) {
    const [path = ""] = paths;
    const text = applyPatch(files.get(path) ?? "", patch);
    if (text === false) return { rule: "outside-surface", detail: `the diff does not fit ${path}` };
    if (patch.newFileName === "/dev/null") files.delete(path);
    else files.set(path, text);
  }
  return { files };
}

/** A rollback brings its own texts, and is held to the same allowlist. */
export function applyRestored(tree: Texts, restored: Texts): Applied {
  const paths = [...new Set([...tree.keys(), ...restored.keys()])].filter(
    (path) => tree.get(path) !== restored.get(path),
  );
  return refusalOf(paths, restored) ?? { files: restored };
}
