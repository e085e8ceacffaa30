import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { PACKAGE } from "./package/installed.testing.ts";

/** The built command, as a user runs it. */
export const BIN = join(PACKAGE, "cli", "flowledger.js");

/** Nothing for a command that takes no data folder. */
type Place = { readonly folder: string; readonly url?: string } | undefined;

interface Options {
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

function start(place: Place, args: readonly string[], options: Options) {
  const env = { ...process.env, DATABASE_URL: place?.url ?? "", ...options.env };
  const data = place ? ["--data", place.folder] : [];
  const child = spawn(process.execPath, [BIN, ...args, ...data], { env, cwd: options.cwd });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  return { child, output, exited: once(child, "close").then(([status]) => status) };
}

/** Runs a command to its end: `{ status, stdout, stderr }`. */
export async function flowledger(place: Place, args: readonly string[], options: Options = {}) {
  const { output, exited } = start(place, args, options);
  return { status: await exited, ...output };
}

interface Serving extends Options {
  readonly command?: string;
  readonly args?: readonly string[];
  readonly ready?: RegExp;
}

/** Starts `serve`, or `demo`, on a free port, and waits until its output matches `ready`. */
export async function startServer(
  place: Place,
  { command = "serve", args = ["--port", "0"], ready = /listening on/, ...options }: Serving = {},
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
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}
