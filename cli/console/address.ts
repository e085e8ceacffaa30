import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { ExitStatus } from "../exit.ts";
import type { Terminal } from "../terminal.ts";

const addressSchema = z.object({ pid: z.int(), port: z.int(), token: z.string(), proof: z.string() });

/** Whoever can read the data folder is the console. The server answers with `proof`, so a reused port is not taken for it. */
export type Address = z.infer<typeof addressSchema>;

export const PROOF_HEADER = "x-flowledger-console";

/** One line of a server's answer to a task. */
export type Message =
  | { [Name in keyof Terminal]: { readonly call: Name; readonly with: Parameters<Terminal[Name]> } }[keyof Terminal]
  | { readonly exit: ExitStatus };

const fileOf = (folder: string) => join(folder, "console.json");

export function publishAddress(folder: string, address: Address): () => void {
  writeFileSync(fileOf(folder), JSON.stringify(address), { mode: 0o600 });
  return () => {
    if (liveAddress(folder)?.token === address.token) rmSync(fileOf(folder));
  };
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Nothing if there is no file, or if it was left by a server that has died. */
export function liveAddress(folder: string): Address | undefined {
  try {
    const address = addressSchema.parse(JSON.parse(readFileSync(fileOf(folder), "utf8")));
    return isAlive(address.pid) ? address : undefined;
  } catch {
    return undefined;
  }
}
