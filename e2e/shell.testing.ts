import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { CHECKOUT, INSTALLED_IN, PACKAGE } from "./package/installed.testing.ts";

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Links stand in for `npm install`, which needs a registry. */
function install(cwd, others) {
  writeFileSync(join(cwd, "package.json"), "{}");
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  const ours = join(cwd, "node_modules/flowledger");
  if (INSTALLED_IN) {
    // Through a link it would not find the `ai` that is beside it here.
    cpSync(PACKAGE, ours, { recursive: true });
    symlinkSync(join(INSTALLED_IN, "node_modules"), join(ours, "node_modules"));
  } else {
    symlinkSync(PACKAGE, ours);
  }
  symlinkSync(join(ours, "cli/flowledger.js"), join(cwd, "node_modules/.bin/flowledger"));
  for (const name of others) symlinkSync(join(CHECKOUT, "node_modules", name), join(cwd, "node_modules", name));
}

/**
 * Types a block of the manual into a shell, line by line, and returns what it printed. `serve` gets a free port in
 * place of its default, and is left running until `stop`.
 */
export async function typeIn(cwd, block) {
  const lines = block.trim().split("\n");
  const installing = lines.find((line) => line.startsWith("npm install"));
  install(
    cwd,
    installing
      ?.replace(/#.*/, "")
      .match(/(?<= )[a-z]+(?=@| |$)/g)
      .slice(1) ?? [],
  );

  const port = await freePort();
  const url = `http://localhost:${port}`;
  // Offline, so that `npx` fails, and fetches nothing, if the command is not there.
  const env = { ...process.env, DATABASE_URL: "", FLOWLEDGER_PUBLIC_URL: url, npm_config_offline: "true" };
  const session = { url, output: "", stop: async () => undefined };
  try {
    for (const line of lines.filter((line) => line !== installing)) {
      const serves = /flowledger serve\b/.test(line);
      const typed = serves ? line.replace(/ *&$/, "").replace(" serve", ` serve --port ${port}`) : line;
      const shell = spawn("bash", ["-o", "pipefail", "-c", typed], { cwd, env, detached: serves });
      const closed = once(shell, "close");
      const listening = new Promise((resolve) => {
        for (const stream of [shell.stdout, shell.stderr]) {
          stream.setEncoding("utf8").on("data", (text) => {
            session.output += text;
            if (serves && session.output.includes("listening on")) resolve([0]);
          });
        }
      });
      const [status] = await Promise.race([closed, listening]);
      if (status !== 0) throw new Error(`"${line}" ended with ${status}:\n${session.output}`);
      if (serves) session.stop = () => process.kill(-shell.pid) && closed;
    }
    return session;
  } catch (error) {
    await session.stop();
    throw error;
  }
}
