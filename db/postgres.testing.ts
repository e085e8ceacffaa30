import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import postgres from "postgres";

const DEBIAN = "/usr/lib/postgresql";

/** The folder of Postgres's programs, if it is installed. */
export const POSTGRES_BIN = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []).reverse(),
].find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "postgres")));

export interface TestPostgres {
  /** Makes an empty database and returns its URL. */
  createDatabase(): Promise<string>;
  /** Stops at once, as in a crash. The data stays. */
  stop(): Promise<void>;
  /** Starts again, on the same port. */
  start(): Promise<void>;
  /** Stops, and removes the data. */
  destroy(): Promise<void>;
}

/** A real server with fsync on, on loopback, in a temporary folder. */
export async function startPostgres(): Promise<TestPostgres> {
  if (POSTGRES_BIN === undefined) throw new Error("Postgres is not installed: initdb is not on the PATH.");
  const folder = mkdtempSync(join(tmpdir(), "flowledger-postgres-"));
  // Postgres refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "postgres"]));
  const owner = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const run = (program: string, args: string[]) =>
    spawn(join(POSTGRES_BIN, program), args, { ...owner, cwd: folder, stdio: "pipe" });

  const initdb = run("initdb", ["-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]);
  const [status] = await once(initdb, "exit");
  if (status !== 0) throw new Error(`initdb failed: ${initdb.stderr.read()}`);

  const port = await freePort();
  const urlOf = (database: string) => `postgres://postgres@127.0.0.1:${port}/${database}`;
  let server: ChildProcessWithoutNullStreams;
  let databases = 0;

  async function start() {
    server = run("postgres", ["-D", folder, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-c", "lc_messages=C"]);
    await new Promise((resolve, reject) => {
      let said = "";
      server.once("exit", () => reject(new Error(`Postgres did not start: ${said}`)));
      server.stderr.on("data", (chunk) => {
        said = said.slice(-2000) + chunk;
        if (said.includes("ready to accept connections")) resolve(undefined);
      });
    });
    server.unref();
    for (const pipe of server.stdio) (pipe as Socket).unref();
  }

  async function stop() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.ref();
    server.kill("SIGQUIT");
    await once(server, "exit");
  }

  function abandon() {
    server.kill("SIGQUIT");
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  await start();
  process.once("exit", abandon);
  return {
    start,
    stop,
    async createDatabase() {
      databases += 1;
      const name = `test_${databases}`;
      const sql = postgres(urlOf("postgres"), { max: 1 });
      await sql`create database ${sql(name)}`.finally(() => sql.end());
      return urlOf(name);
    },
    async destroy() {
      process.off("exit", abandon);
      await stop();
      abandon();
    },
  };
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as { port: number };
  await once(listener.close(), "close");
  return port;
}
