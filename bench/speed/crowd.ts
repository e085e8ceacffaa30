import { join } from "node:path";
import { lowerPriority } from "../../cli/server/lower-priority.ts";
import { flowledger } from "../../e2e/cli.testing.ts";
import type { Visit } from "../explorer-pages.ts";
import type { Ledger } from "../stage.ts";

// The auditors, in a process of their own so that what they download does not delay the client that is timed.

export interface Errands {
  readonly ledger: Ledger;
  readonly url: string;
  readonly pages: readonly Visit[];
  readonly csv: Visit;
  readonly pack: Visit;
  /** The flags of a report. Without them the pages are visited once, and nothing else is done. */
  readonly report?: readonly string[];
}

/** How many of each were done whole. */
export type Done = Record<"pages" | "CSV exports" | "packs" | "reports", number>;

async function visit(url: string, { path, request }: Visit): Promise<void> {
  const response = await fetch(url + path, { ...request, redirect: "error" });
  if (!response.ok) throw new Error(`${path} was not answered (${response.status}).`);
  await response.body?.pipeTo(new WritableStream());
}

/** Each kind of work goes on, back to back, until the report is made and all have been done once. */
async function crowd({ ledger, url, pages, csv, pack, report }: Errands): Promise<Done> {
  const done: Done = { pages: 0, "CSV exports": 0, packs: 0, reports: 0 };
  const isOver = () => (report ? Object.values(done).every((count) => count > 0) : done.pages >= pages.length);
  async function repeat(kind: keyof Done, visits: readonly Visit[]): Promise<void> {
    for (; !isOver(); done[kind] += 1) await visit(url, visits[done[kind] % visits.length] as Visit);
  }
  async function makeReport(flags: readonly string[]): Promise<void> {
    const { status, stderr } = await flowledger(ledger, ["report", "--out", join(ledger.folder, "r.zip"), ...flags]);
    if (status !== 0) throw new Error(`The report was not made: ${stderr}`);
    done.reports += 1;
  }
  const heavy = report ? [repeat("CSV exports", [csv]), repeat("packs", [pack]), makeReport(report)] : [];
  await Promise.all([repeat("pages", pages), ...heavy]);
  return done;
}

// Their browsers would be on other machines.
lowerPriority();
process.on("message", async (errands: Errands) => process.send?.(await crowd(errands)));
