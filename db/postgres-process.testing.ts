import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { startProgram } from "./postgres-programs.testing.ts";

export interface PostgresProcess {
  readonly port: number;
  readonly isRunning: boolean;
  /** Starts again, on the same port. */
  start(): Promise<void>;
  /** Stops at once, as in a crash. The data stays. */
  stop(): Promise<void>;
  /** `kill -9` of the server and of each of its children. The data stays. */
  kill(): Promise<void>;
  /** Stops, and removes the data. */
  destroy(): Promise<void>;
}

/** Runs the server of a cluster's folder on loopback. `settings` are those of postgresql.conf. */
export async function runPostgres(
  folder: string,
  { port: wanted, settings }: { readonly port?: number; readonly settings?: Record<string, string> },
): Promise<PostgresProcess> {
  const port = wanted ?? (await freePort());
  const flags = Object.entries({ lc_messages: "C", ...settings }).flatMap(([name, value]) => [
    "-c",
    `${name}=${value}`,
  ]);
  let server: ChildProcessWithoutNullStreams;
  const isRunning = () => server.exitCode === null && server.signalCode === null;

  async function start(): Promise<void> {
    server = startProgram("postgres", folder, ["-h", "127.0.0.1", "-p", String(port), "-k", "", ...flags]);
    let said = "";
    const isReady = await new Promise((resolve) => {
      server.once("close", () => resolve(false));
      server.stderr.on("data", (chunk) => {
        said = said.slice(-2000) + chunk;
        if (/ready to accept (read-only )?connections/.test(said)) resolve(true);
      });
    });
    // The children of a server that was killed may take a moment to go.
    if (!isReady && said.includes("shared memory block")) return setTimeout(50).then(start);
    if (!isReady) throw new Error(`Postgres did not start: ${said}`);
    server.unref();
    for (const pipe of server.stdio) (pipe as Socket).unref();
  }

  async function end(signal: NodeJS.Signals) {
    if (!isRunning()) return;
    server.ref();
    if (signal === "SIGKILL") killChildren(server);
    server.kill(signal);
    await once(server, "exit");
  }

  function abandon() {
    server.kill("SIGQUIT");
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  await start();
  process.once("exit", abandon);
  return {
    port,
    get isRunning() {
      return isRunning();
    },
    start,
    stop: () => end("SIGQUIT"),
    kill: () => end("SIGKILL"),
    async destroy() {
      process.off("exit", abandon);
      await end("SIGQUIT");
      abandon();
    },
  };
}

/** Each child has a process group of its own. The server is frozen first, so that it starts and reaps none. */
function killChildren(server: ChildProcessWithoutNullStreams): void {
  server.kill("SIGSTOP");
  const children = spawnSync("pgrep", ["-P", String(server.pid)], { encoding: "utf8" });
  if (children.error) throw children.error;
  for (const pid of children.stdout.match(/\d+/g) ?? []) process.kill(Number(pid), "SIGKILL");
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as { port: number };
  await once(listener.close(), "close");
  return port;
}
