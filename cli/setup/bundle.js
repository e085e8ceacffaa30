// Compiles our own code for the command into a few files. Libraries stay outside, so that the copies that run are the
// ones in the user's lock file, which `npm audit` checks and `npm update` replaces.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { narrowRooms } from "./narrow-rooms.js";
import { ROOT } from "./run.js";

const OUT = join(ROOT, "dist", "command");

/** What runs as a process or a thread of its own. All land in one folder, so each finds the others beside itself. */
const PROGRAMS = [
  "cli/main.ts",
  "cli/server/background-main.ts",
  "evidence/report/pdf/render-process.ts",
  "gate-worker/audit/text/locating-thread.ts",
  "gate-worker/core/gate/ahead/examining-thread.ts",
  "sdk/kernels/keeper.ts",
].filter((file) => existsSync(join(ROOT, file)));

/** It needs esbuild, and only the source runs it. */
const BUILDS_VERIFIER = "./evidence/browser/build.ts";

/**
 * Chevrotain's entry point loads all 640 files of lodash-es, which adds half a second to each start. The installed
 * package also holds its makers' build as one file, which its `exports` do not name.
 * @type {import("esbuild").Plugin}
 */
const chevrotainAsOneFile = {
  name: "chevrotain-as-one-file",
  setup(plugin) {
    plugin.onResolve({ filter: /^chevrotain$/ }, ({ path }) => ({ path, namespace: "installed" }));
    plugin.onLoad({ filter: /./, namespace: "installed" }, () => ({
      contents: `import { createRequire } from "node:module";
        export const { createToken, EmbeddedActionsParser, EOF, Lexer, tokenLabel, tokenMatcher } =
          createRequire(import.meta.resolve("chevrotain"))("../chevrotain.mjs");`,
    }));
  },
};

const commands = readdirSync(join(ROOT, "cli", "commands")).filter((file) => /^[^.]+\.ts$/.test(file));

rmSync(OUT, { recursive: true, force: true });
await build({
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
  packages: "external",
  external: [BUILDS_VERIFIER],
  plugins: [chevrotainAsOneFile, narrowRooms],
});
