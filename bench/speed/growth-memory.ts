import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import type { Grown } from "./growth-ledger.ts";

const PAGES = ["/", "/events", "/runs", "/trust", "/principals", "/trace?from=read_invoice"];

/** The resident memory of a process and of its children. What they share, such as Node itself, counts for each. */
export function megabytesOf(pid: number): number {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" });
  let kibibytes = 0;
  for (const line of table.trim().split("\n")) {
    const [own, parent, resident = 0] = line.trim().split(/\s+/).map(Number);
    if (own === pid || parent === pid) kibibytes += resident;
  }
  return (kibibytes * 1024) / 1e6;
}

/** Makes a server load all that it ever keeps of the whole log: terms, dependencies, and every call's amount. */
export async function explore(url: string, { key, auditor }: Grown): Promise<void> {
  for (const path of PAGES) {
    const response = await fetch(url + path, { ...auditor, redirect: "error" });
    await response.text();
    if (!response.ok) throw new Error(`${path} was not answered (${response.status}).`);
  }
  for (;;) {
    const response = await fetch(`${url}/v1/audit/totals`, { headers: { authorization: `Bearer ${key}` } });
    if (!response.ok) throw new Error(`The totals were not answered: ${await response.text()}`);
    if ((await response.json()).pending === 0) return;
    await setTimeout(500);
  }
}
