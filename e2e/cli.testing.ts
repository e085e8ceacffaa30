import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { PACKAGE } from "./package/installed.testing.ts";

/** The built command, as a user runs it. */
export const BIN = join(PACKAGE, "cli", "flowledger.js");

/** `place` is `{ folder, url? }`, or nothing for a command that takes no data folder. */
function start(place, args, options) {
  const env = { ...process.env, DATABASE_URL: place?.url ?? "", ...options.env };
  const data = place ? ["--data", place.folder] : [];
  const child = spawn(process.execPath, [BIN, ...args, ...data], { env, cwd: options.cwd });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  return { child, output, exited: once(child, "close").then(([status]) => status) };
}

/** Runs a command to its end: `{ status, stdout, stderr }`. */
export async function flowledger(place, args, options = {}) {
  const { output, exited } = start(place, args, options);
  return { status: await exited, ...output };
}

/** Starts `serve`, or `demo`, on a free port, and waits until its output matches `ready`. */
export async function startServer(
  place,
  { command = "serve", args = ["--port", "0"], ready = /listening on/, ...options } = {},
) {
  const { child, output, exited } = start(place, [command, ...args], options);
  await new Promise((resolve, reject) => {
    child.stdout.on("data", () => ready.test(output.stdout) && resolve(undefined));
    exited.then((status) => reject(new Error(`${command} exited with ${status}: ${output.stderr}`)));
  });
  return {
    url: /http:\/\/localhost:\d+/.exec(output.stdout)?.[0],
    pid: child.pid,
    output,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}
