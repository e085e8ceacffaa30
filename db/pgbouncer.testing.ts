import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { POSTGRES_BIN } from "./postgres.testing.ts";
import { freePort } from "./postgres-process.testing.ts";
import { newClusterFolder, owner } from "./postgres-programs.testing.ts";

const PROGRAM = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "pgbouncer"))
  .find((path) => existsSync(path));

/** For `describe.skipIf`. In CI nothing is skipped. */
export const withoutPgBouncer = (PROGRAM === undefined || POSTGRES_BIN === undefined) && !process.env.CI;
if (withoutPgBouncer) console.warn("Skipped: the tests behind PgBouncer, which is not installed.");

/** A real PgBouncer on loopback, in transaction mode unless `settings` say otherwise, in front of a test's database. */
export async function startPgBouncer(databaseUrl: string, settings: Record<string, string | number> = {}) {
  const url = new URL(databaseUrl);
  const [folder, port] = [newClusterFolder(), await freePort()];
  const all = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "trust",
    auth_file: "users",
    pool_mode: "transaction",
    // So that a client seldom gets the same session twice.
    server_round_robin: 1,
    ...settings,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}\n`);
  const config = `[databases]\n* = host=${url.hostname} port=${url.port}\n[pgbouncer]\n${lines.join("")}`;
  writeFileSync(join(folder, "pgbouncer.ini"), config);
  writeFileSync(join(folder, "users"), `"${url.username}" ""\n"postgres" ""\n`);

  const pooler = spawn(PROGRAM ?? "pgbouncer", ["pgbouncer.ini"], { ...owner(), cwd: folder, stdio: "pipe" });
  function stop(): void {
    process.off("exit", stop);
    pooler.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  }
  process.once("exit", stop);
  let said = "";
  await new Promise((resolve, reject) => {
    once(pooler, "close").then(() => reject(new Error(`PgBouncer did not start: ${said}`)), reject);
    pooler.stderr.on("data", (chunk) => {
      said = said.slice(-2000) + chunk;
      if (said.includes("process up")) resolve(undefined);
    });
  });
  url.port = String(port);
  return { url: url.href, stop };
}
