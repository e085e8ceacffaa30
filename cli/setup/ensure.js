// Installs and builds whatever is missing. It is plain JavaScript with no imports from packages, since it runs before them.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureBrowser } from "./browser.js";
import { ROOT, run } from "./run.js";

const SOURCES = ["flow", "db", "ledger", "evidence", "gate-worker", "app", "components", "sdk", "cli"];
const SETTINGS = [
  "package-lock.json",
  "next.config.ts",
  "postcss.config.js",
  "proxy.ts",
  "tsconfig.json",
  "tsconfig.build.json",
];

/** @param {string[]} files */
function digestOf(files) {
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(file).update(readFileSync(join(ROOT, file)));
  return hash.digest("hex");
}

function sourceFiles() {
  return SOURCES.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, `${file}`)),
  )
    .filter((file) => !/\.(test|testing)\.tsx?$/.test(file) && statSync(join(ROOT, file)).isFile())
    .concat(SETTINGS);
}

/**
 * Does the work unless it was last done for the same input.
 * @param {string} stamp
 * @param {string} digest
 * @param {() => void} work
 */
function unlessDone(stamp, digest, work) {
  const file = join(ROOT, stamp);
  if (existsSync(file) && readFileSync(file, "utf8") === digest) return;
  work();
  writeFileSync(file, digest);
}

const QUIET_INSTALL = ["--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];

const asked = process.argv.slice(2);

// `postprepare` passes this: npm runs it after installing in a checkout, which includes its clone of a git URL. It would
// also run `prepare` at each `npx flowledger` there, and warn of it whoever installs the packed file.
const install = asked.includes("--installed") ? () => {} : () => run("npm", "ci", ...QUIET_INSTALL);
unlessDone("node_modules/.installed", digestOf(["package-lock.json"]), install);
if (asked.includes("--no-build")) process.exit();

const sources = digestOf(sourceFiles());
unlessDone("dist/.built", sources, () => {
  // What an earlier version built would otherwise be packed too.
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  run("npm", "run", "build:server");
});
unlessDone(".next/.built", sources, () => run("npm", "run", "build:explorer"));

if (asked.includes("--browser")) await ensureBrowser();
