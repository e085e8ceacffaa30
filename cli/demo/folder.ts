import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../flow/refusal.ts";
import { isAlive } from "../console/address.ts";

const READY = "Everything in this folder is fiction, made by `flowledger demo`.\n";

/** It holds the id of the process that is writing the history, and `READY` once that is done. */
const markerOf = (folder: string) => join(folder, "DEMO");

export const isDemoFolder = (folder: string): boolean => existsSync(markerOf(folder));

/**
 * Takes a folder for the demo, and tells whether its history is there. A real ledger is refused:
 * the demo writes fiction, and prints a link that signs anyone in.
 */
export function claimDemoFolder(folder: string): { hasHistory: boolean } {
  const marker = existsSync(markerOf(folder)) ? readFileSync(markerOf(folder), "utf8") : undefined;
  if (marker === READY) return { hasHistory: true };
  if (marker === undefined && readdirSync(folder).length > 0) {
    throw new Refusal("invalid", `${folder} is not a demo's folder. Give --data an empty one.`);
  }
  if (marker !== undefined && isAlive(Number(marker)))
    throw new Refusal("conflict", `Another demo is starting in ${folder}.`);
  // What an interrupted start has left.
  for (const entry of readdirSync(folder)) rmSync(join(folder, entry), { recursive: true });
  writeFileSync(markerOf(folder), String(process.pid));
  return { hasHistory: false };
}

export function markHistoryWritten(folder: string): void {
  writeFileSync(markerOf(folder), READY);
}
