import { fork } from "node:child_process";
import { once } from "node:events";
import { extname } from "node:path";
import type { Readable, Writable } from "node:stream";
import { Refusal } from "../../flow/refusal.ts";
import type { Resident } from "./door.ts";
import type { KeeperMessage } from "./keeper.ts";
import { ProcessTree } from "./process-tree.ts";

export interface ChildServer extends Resident {
  readonly input: Writable;
  readonly output: Readable;
}

const KEEPER = new URL(`./keeper${extname(import.meta.url)}`, import.meta.url);

/** With the gate's key, a server could attest its own words as trusted. */
const withoutOurs = (environment: object) =>
  Object.fromEntries(
    Object.entries(environment).filter(([name]) => !name.startsWith("FLOWLEDGER_")),
  ) as NodeJS.ProcessEnv;

export interface Launch {
  readonly command: readonly string[];
  /** Added to this process's environment. Null takes a variable away. */
  readonly env?: Readonly<Record<string, string | null>> | undefined;
  readonly cwd?: string | undefined;
}

/** Starts a command under a keeper. `onMemory` is told the resident size of all its processes, twice a second. */
export async function startChildServer(
  { command, env = {}, cwd }: Launch,
  onMemory: (bytes: number) => void,
): Promise<ChildServer> {
  const keeper = fork(KEEPER, command, {
    // In a group of its own, it outlives a signal to the whole of ours.
    detached: true,
    // The server's own PATH or NODE_OPTIONS must not apply to its keeper.
    env: {
      ...withoutOurs(process.env),
      FLOWLEDGER_LAUNCH: JSON.stringify({ env: withoutOurs(env), cwd }),
    },
    stdio: ["pipe", "pipe", "inherit", "ipc"],
  });
  const exited = once(keeper, "exit");
  const [first] = (await Promise.race([once(keeper, "message"), exited.then(() => [])])) as [KeeperMessage?];
  if (!first || !("started" in first) || !keeper.stdin || !keeper.stdout) {
    const why = first && "failed" in first ? first.failed : "it ended at once";
    throw new Refusal("invalid", `The server "${command[0]}" did not start: ${why}.`);
  }
  keeper.on("message", (message: KeeperMessage) => "bytes" in message && onMemory(message.bytes));
  // A keeper that was itself killed has cleaned up nothing.
  const ended = exited.then(([status]) => (status === 0 ? undefined : new ProcessTree(first.started).end(0)));
  const input = keeper.stdin.on("error", () => undefined);
  return {
    input,
    output: keeper.stdout,
    close() {
      input.end();
      if (keeper.connected) keeper.disconnect();
      return ended;
    },
  };
}
