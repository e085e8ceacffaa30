// Writes the name, version and licence of each package whose code or fonts the build copies: into the pages, and into
// the verifier that packs carry. The command copies none.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "./run.js";

/** @param {string} file */
const read = (file) => readFileSync(join(ROOT, file), "utf8");

/** @param {string} folder */
function writeNotice(folder) {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const texts = readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(`${folder}/${entry.name}`).trim());
  return [`=== ${name} ${version} (${license ?? "see below"}) ===`, ...texts].join("\n\n");
}

/** Next lists nothing of what it bundles, so esbuild follows the same imports, as far as the seam to the server. */
async function findBundledFiles() {
  const pages = readdirSync(join(ROOT, "app"), { recursive: true })
    .map((file) => join("app", `${file}`))
    .filter((file) => /(?<!\.test|\.testing)\.tsx?$/.test(file));
  const rooms = readdirSync(join(ROOT, "gate-worker")).map((room) => `./gate-worker/${room}/index.ts`);
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [...pages, "proxy.ts", "evidence/browser/page.ts"],
    outdir: "dist",
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    external: [...rooms, "next", "react", "react-dom", "node:*", "*.css"],
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

const scripts = (await findBundledFiles()).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const styles = [...read("app/theme.css").matchAll(/@import "((?:@[\w-]+\/)?\w[\w.-]*)/g)].map(([, name]) => name);
const others = [...styles, "next", "react", "react-dom"].map((name) => `node_modules/${name}`);
const notices = [...new Set([...scripts, ...others])].sort().map(writeNotice);
writeFileSync(
  join(ROOT, "dist", "NOTICES.txt"),
  `Flowledger's pages and its offline verifier include code or fonts of these packages.\n\n${notices.join("\n\n")}\n`,
);
