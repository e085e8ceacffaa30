/**
 * A process of its own, between the proxy and a child server. No handler runs in a proxy that is killed, but the
 * channel to it closes, and the keeper then ends the server with all its descendants.
 */
import { spawn } from "node:child_process";
import { ProcessTree } from "./process-tree.ts";

export type KeeperMessage = { readonly started: number } | { readonly bytes: number } | { readonly failed: string };

const SURVEY_MS = 500;
const GRACE_MS = 1000;

const [command = "", ...args] = process.argv.slice(2);
const { FLOWLEDGER_LAUNCH = "{}", ...inherited } = process.env;
const { env: own, cwd } = JSON.parse(FLOWLEDGER_LAUNCH);
const env = Object.fromEntries(Object.entries({ ...inherited, ...own }).filter(([, value]) => value !== null));
const server = spawn(command, args, { stdio: "inherit", detached: true, cwd, env: env as NodeJS.ProcessEnv });
const tree = server.pid === undefined ? undefined : new ProcessTree(server.pid);

const tell = (message: KeeperMessage) => new Promise((resolve) => process.send?.(message, resolve));

let ending: Promise<void> | undefined;

function end(): void {
  ending ??= Promise.resolve(tree?.end(GRACE_MS)).finally(() => process.exit(0));
}

async function watch(started: number): Promise<void> {
  try {
    await tell({ started });
    while (!ending) {
      await tell({ bytes: (await tree?.survey()) ?? 0 });
      await new Promise((resolve) => setTimeout(resolve, SURVEY_MS));
    }
  } catch (error) {
    console.error(`flowledger: the server is stopped, since "ps" cannot watch it: ${(error as Error).message}`);
    end();
  }
}

server.once("spawn", () => void watch(server.pid ?? 0));
server.once("error", (error) => void tell({ failed: error.message }).then(end));
server.once("exit", end);
for (const event of ["disconnect", "SIGTERM", "SIGINT", "SIGHUP"]) process.on(event, end);
// The proxy may have died before the listener was there.
if (!process.connected) end();
