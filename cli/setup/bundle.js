// Bundles the command. Unbundled, each start loads over a thousand files before it does anything.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";
import { ROOT } from "./run.js";

const OUT = join(ROOT, "dist", "command");

/** What runs as a process or a thread of its own. All land in one folder, so each finds the others beside itself. */
const PROGRAMS = [
  "cli/main.ts",
  "cli/server/background-main.ts",
  "evidence/report/pdf/render-process.ts",
  "sdk/kernels/keeper.ts",
].filter((file) => existsSync(join(ROOT, file)));

/** The first four read files of their own, or share React. `ai` is the user's, and the last serves only the source. */
const NOT_BUNDLED = [
  "next",
  "react",
  "@react-pdf/renderer",
  "@electric-sql/pglite",
  "ai",
  "./evidence/browser/build.ts",
];

/** For the libraries that are CommonJS. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

const commands = readdirSync(join(ROOT, "cli", "commands")).filter((file) => /^[^.]+\.ts$/.test(file));

rmSync(OUT, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: [
    ...PROGRAMS.map((file) => ({ in: file, out: basename(file, ".ts") })),
    ...commands.map((file) => ({ in: `cli/commands/${file}`, out: `commands/${basename(file, ".ts")}` })),
  ],
  outdir: OUT,
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  external: NOT_BUNDLED,
  banner: { js: REQUIRE },
  metafile: true,
});
writeFileSync(join(ROOT, "dist", "NOTICES.txt"), noticesFor(Object.keys(metafile.inputs)));
