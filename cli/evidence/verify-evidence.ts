import { openPack } from "../../evidence/archive/open-pack.ts";
import { NODE } from "../../evidence/verify/node-platform.ts";
import { proofVerdict } from "../../evidence/verify/proof-verdict.ts";
import type { Verdict } from "../../evidence/verify/verdict.ts";
import { verifyPack } from "../../evidence/verify/verify-pack.ts";
import { Refusal } from "../../flow/refusal.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import type { Terminal } from "../terminal.ts";
import { readCheckpoint, readInput, readTrust } from "./input-files.ts";

export interface VerifyFlags {
  readonly trust?: string | undefined;
  readonly since?: string | undefined;
  readonly json?: boolean | undefined;
}

/** Opens no data folder, no database and no connection. */
export async function verifyEvidence(path: string, flags: VerifyFlags, terminal: Terminal): Promise<ExitStatus> {
  const verdict = await verdictOn(path, flags, terminal);
  if (flags.json) terminal.print(JSON.stringify(verdict));
  else printVerdict(verdict, terminal);
  return verdict.ok ? EXIT.done : EXIT.refused;
}

async function verdictOn(path: string, flags: VerifyFlags, terminal: Terminal): Promise<Verdict> {
  const trust = flags.trust === undefined ? undefined : await readTrust(flags.trust);
  const since = flags.since === undefined ? undefined : await readCheckpoint(flags.since);
  if (path.toLowerCase().endsWith(".tlog-proof")) {
    if (!trust) throw new Refusal("invalid", "A proof holds no key. Give one with --trust.");
    if (since) throw new Refusal("invalid", "Only a pack can show that the log grew from an earlier checkpoint.");
    return proofVerdict(NODE.sha256, path, await readInput(path), trust);
  }
  return verifyPack(() => openPack(path), {
    platform: NODE,
    trust,
    since,
    progress: (stage, done, total) => terminal.progress(`Checking the ${stage}`, Math.floor((100 * done) / total), 100),
  });
}

function printVerdict({ headline, flaws, proved, notProved }: Verdict, terminal: Terminal): void {
  terminal.print(headline);
  const lists = { "What is wrong": flaws.map(({ message }) => message), Proved: proved, "Not proved": notProved };
  for (const [title, lines] of Object.entries(lists)) {
    if (lines.length > 0) terminal.print(`\n${title}:\n${lines.map((line) => `  - ${line}`).join("\n")}`);
  }
}
