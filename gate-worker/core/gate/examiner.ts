import { hash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { EXAMINING_CODE } from "./examining-code.ts";

/** The libraries whose answers become facts. A user's lock file chooses their versions. */
export const EXAMINING_LIBRARIES = [
  "big.js",
  "canonicalize",
  "ibantools",
  "js-yaml",
  "linkify-it",
  "papaparse",
  "tlds",
];

/** Every fact's leaf carries the name, so it is short. It only has to tell a few installations apart. */
const NAME_LENGTH = 8;

/** All that turns content into facts. Two examiners may honestly differ, as when a new top-level domain exists. */
export interface Examiner {
  readonly name: string;
  readonly parts: Readonly<Record<string, string>>;
}

/** Not by `resolve`, since a package's `exports` may hide its manifest. */
function findManifest(library: string, importer: string): string {
  const folders = createRequire(importer).resolve.paths(`${library}/`) ?? [];
  const manifest = folders.map((folder) => join(folder, library, "package.json")).find((path) => existsSync(path));
  if (!manifest) throw new Error(`The library ${library} is not installed.`);
  return realpathSync(manifest);
}

/** The examiner that a module at this path or URL would load. */
export function identifyExaminer(importer: string): Examiner {
  // Node brings the tables that normalise text, and the parser of URLs.
  const { unicode = "", ada = "" } = process.versions;
  const parts: Record<string, string> = { flowledger: EXAMINING_CODE, unicode, ada };
  function add(library: string, from: string): void {
    if (Object.hasOwn(parts, library)) return;
    const manifest = findManifest(library, from);
    const { version, dependencies = {} } = JSON.parse(readFileSync(manifest, "utf8"));
    parts[library] = version;
    for (const dependency of Object.keys(dependencies)) add(dependency, manifest);
  }
  for (const library of EXAMINING_LIBRARIES) add(library, importer);
  return { name: hash("sha256", JSON.stringify(parts)).slice(0, NAME_LENGTH), parts };
}

/** Read as the libraries are loaded, since an update may replace their files under a running server. */
export const EXAMINER = identifyExaminer(import.meta.url);
