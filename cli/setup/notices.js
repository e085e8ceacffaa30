import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.js";

const IMPORTED = /(?:from|@import) "((?:@[\w-]+\/)?\w[\w.-]*)/g;

/** @param {string} folder */
function noticeOf(folder) {
  const read = (/** @type {string} */ file) => readFileSync(join(ROOT, folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(entry.name).trim());
  return [`=== ${name} ${version} (${license ?? "see below"}) ===`, ...texts].join("\n\n");
}

/** The packages that Next bundles for the pages, which it does not list: those that they import, and what those need. */
function packagesOfPages() {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  const sources = ["app", "components"]
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(ROOT, folder, `${file}`)),
    )
    .filter((file) => /(?<!\.test|\.testing)\.(tsx?|css)$/.test(file));
  const imports = sources.flatMap((file) => [...readFileSync(file, "utf8").matchAll(IMPORTED)]);
  const folders = new Set(imports.map(([, name]) => `node_modules/${name}`).filter((folder) => packages[folder]?.dev));
  for (const folder of folders) {
    for (const name of Object.keys(packages[folder].dependencies ?? {})) {
      folders.add([`${folder}/node_modules/${name}`].find((nested) => nested in packages) ?? `node_modules/${name}`);
    }
  }
  return folders;
}

/**
 * The name, version and licence of each package in the build.
 * @param {string[]} bundled The files that went into the command.
 */
export function noticesFor(bundled) {
  const ofCommand = bundled.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const folders = [...new Set([...ofCommand, ...packagesOfPages()])].sort();
  return `Flowledger's build includes code of these packages.\n\n${folders.map(noticeOf).join("\n\n")}\n`;
}
