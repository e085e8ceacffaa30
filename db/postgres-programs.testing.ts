import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const DEBIAN = "/usr/lib/postgresql";
const PROGRAMS = ["initdb", "postgres", "pg_basebackup"];

/** The folder of Postgres's programs, if it is installed. */
export const POSTGRES_BIN = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []).reverse(),
].find((folder) => PROGRAMS.every((program) => existsSync(join(folder, program))));

/** Postgres refuses to run as root. */
export function owner(): { uid: number; gid: number } | undefined {
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
}

/** An empty folder that Postgres's programs can write to. */
export function newClusterFolder(parent = tmpdir()): string {
  if (POSTGRES_BIN === undefined) throw new Error("Postgres is not installed: initdb is not on the PATH.");
  const folder = mkdtempSync(join(parent, "flowledger-postgres-"));
  const ids = owner();
  if (ids) chownSync(folder, ids.uid, ids.gid);
  return folder;
}

export function startProgram(program: string, folder: string, args: readonly string[]) {
  return spawn(join(POSTGRES_BIN ?? "", program), ["-D", folder, ...args], { ...owner(), cwd: folder, stdio: "pipe" });
}

export async function runProgram(program: string, folder: string, args: readonly string[]): Promise<void> {
  const child = startProgram(program, folder, args);
  const [status] = await once(child, "exit");
  if (status !== 0) throw new Error(`${program} failed: ${child.stderr.read()}`);
}

/** The folder of a new cluster. `initdb` takes a second, so its work is kept for each build of Postgres, and copied. */
export async function newCluster(parent?: string): Promise<string> {
  const folder = newClusterFolder(parent);
  const cache = fileURLToPath(new URL("../node_modules/.cache/flowledger/", import.meta.url));
  const template = join(cache, `cluster-${statSync(join(POSTGRES_BIN ?? "", "postgres")).ctimeMs}`);
  // Unlike Node's own copy, this one keeps the owner.
  const copy = (from: string, to: string) => execFileSync("cp", ["-pR", `${from}/.`, to]);
  if (existsSync(template)) {
    copy(template, folder);
    return folder;
  }
  await runProgram("initdb", folder, ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]);
  mkdirSync(cache, { recursive: true });
  const fresh = mkdtempSync(join(cache, "new-"));
  copy(folder, fresh);
  // Another test may have been quicker.
  await rename(fresh, template).catch(() => rmSync(fresh, { recursive: true }));
  return folder;
}
