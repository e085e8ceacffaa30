import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, parse } from "node:path";
import { textOfFile } from "../../../flow/content/text.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { Refusal } from "../../../flow/refusal.ts";

export interface PolicyFile {
  /** The catalog's name for it, or the file's name without its extension. */
  readonly name: string;
  readonly path: string;
  readonly text: string;
}

const EXTENSION = ".flow";

/** From the package's root, since this code also runs from a bundle elsewhere in it. */
const catalogFolder = (): string =>
  join(dirname(createRequire(import.meta.url).resolve("flowledger/package.json")), "gate-worker", "agents", "catalog");

export const catalogNames = (): string[] =>
  readdirSync(catalogFolder())
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => parse(file).name)
    .sort();

/** A policy of the catalog by its name, or else the file at that path. For the command line: it reads any path. */
export function catalogPolicy(nameOrPath: string): PolicyFile {
  const names = catalogNames();
  const path = names.includes(nameOrPath) ? join(catalogFolder(), nameOrPath + EXTENSION) : nameOrPath;
  if (!existsSync(path) || !statSync(path).isFile()) {
    throw new Refusal("invalid", `"${nameOrPath}" is neither a file nor in the catalog: ${names.join(", ")}.`);
  }
  if (statSync(path).size > LIMITS.policyBytes) {
    throw new Refusal("invalid", `${path} is larger than the limit policyBytes, 1 MiB.`);
  }
  return { name: parse(path).name, path, text: textOfFile(readFileSync(path), path) };
}
