import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.js";

/** @param {string} folder */
function noticeOf(folder) {
  const read = (/** @type {string} */ file) => readFileSync(join(ROOT, folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(entry.name).trim());
  return [`=== ${name} ${version} (${license ?? "see below"}) ===`, ...texts].join("\n\n");
}

/**
 * The name, version and licence of each package that one of these files belongs to.
 * @param {string[]} files
 */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return `Flowledger's build includes code of these packages.\n\n${[...folders].sort().map(noticeOf).join("\n\n")}\n`;
}
