import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";
const PROGRAMS = ["initdb", "postgres", "pg_basebackup"];

/** The folder of Postgres's programs, if it is installed. */
export const POSTGRES_BIN = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []).reverse(),
].find((folder) => PROGRAMS.every((program) => existsSync(join(folder, program))));

/** Postgres refuses to run as root. */
function owner(): { uid: number; gid: number } | undefined {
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
