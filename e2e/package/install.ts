// Installs the package as its user would, into a folder outside the checkout: `install.ts FOLDER [--git]`.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const { values, positionals } = parseArgs({ allowPositionals: true, options: { git: { type: "boolean" } } });
const [given] = positionals;
if (given === undefined) throw new Error("Name the folder to install into.");
const folder = resolve(given);

/** Without the settings that `npm run` hands down, which are the checkout's. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|prefix$/.test(name)));

function npm(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync("npm", args, { cwd, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`npm ${args[0]} failed:\n${stderr}`);
  return { stdout, stderr };
}

function pack(): string {
  const [{ filename }] = JSON.parse(npm(ROOT, "pack", "--json", "--pack-destination", folder).stdout);
  return join(folder, filename);
}

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }\n', { flag: "wx" });
const source = values.git ? `git+${pathToFileURL(ROOT)}` : pack();
const { stdout, stderr } = npm(
  folder,
  "install",
  source,
  "--engine-strict",
  "--prefer-offline",
  "--no-audit",
  "--no-fund",
);
if (/warn/.test(stderr)) throw new Error(`npm warned:\n${stderr}`);
console.log(`Installed ${source}: ${stdout.trim()}`);
