import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { DatabaseError } from "./error.ts";

/**
 * The lock is a listening socket, which the operating system closes however the process ends: no process id or
 * time-out has to be guessed at. Returns the way to unlock.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  const lock = process.platform === "win32" ? lockByPipe : lockBySocket;
  const unlock = await lock(realpathSync(folder));
  if (unlock === undefined) throw new DatabaseError("locked", `Another process has the database in ${folder} open.`);
  return unlock;
}

/** Each opener shows its own socket and only then looks for others, so two can both give way but never both go on. */
async function lockBySocket(folder: string): Promise<(() => void) | undefined> {
  const locks = join(folder, "locks");
  const name = randomBytes(8).toString("hex");
  mkdirSync(locks, { recursive: true });
  // A socket's path has room for about 100 bytes, and the folder's may be longer.
  const shortcut = `/tmp/flowledger-${name}`;
  symlinkSync(locks, shortcut);
  try {
    const server = await listen(join(shortcut, `${name}.new`));
    const own = `${name}.sock`;
    renameSync(join(locks, `${name}.new`), join(locks, own));
    const unlock = () => {
      server.close();
      rmSync(join(locks, own), { force: true });
    };
    for (const other of readdirSync(locks).filter((file) => file.endsWith(".sock") && file !== own)) {
      if (await isHeld(join(shortcut, other))) {
        unlock();
        return undefined;
      }
      rmSync(join(locks, other), { force: true });
    }
    return unlock;
  } finally {
    rmSync(shortcut);
  }
}

async function lockByPipe(folder: string): Promise<(() => void) | undefined> {
  try {
    const server = await listen(`\\\\.\\pipe\\flowledger-${createHash("sha256").update(folder).digest("hex")}`);
    return () => server.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return undefined;
    throw error;
  }
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(path);
  await once(server, "listening");
  return server.unref();
}

async function isHeld(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code !== "ECONNREFUSED" && code !== "ENOENT";
  } finally {
    socket.destroy();
  }
}
