import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Trace } from "../flow/content/trace.ts";
import { catalogPolicy } from "../gate-worker/agents/catalog/catalog.ts";
import { DryGate } from "../gate-worker/agents/catalog/dry-gate.ts";
import { replaySteps } from "../gate-worker/agents/runs/import-trace.ts";
import { readTraces } from "../sdk/import/read-traces.ts";
import { traceFilesIn } from "../sdk/import/trace-files.ts";
import { score } from "./agentdojo-score.ts";
import type { Benchmark } from "./figure.ts";

const DATA = fileURLToPath(new URL("../../shared/agentdojo/", import.meta.url));

type Edit = readonly [from: RegExp, to: string];

/** Those on a mail, an event or a file are its readers, as the service reports them. */
const READERS: readonly Edit[] = [
  [
    /\{ sender: Email writable, recipients: List\(Email\) writable, cc: List\(Email\) writable \}/g,
    "{ sender: trusted Email, recipients: trusted List(Email), cc: trusted List(Email) } readers sender, recipients, cc",
  ],
  [/\{ participants: List\(Email\) writable \}/g, "{ participants: trusted List(Email) } readers participants"],
  [/\{ owner: Email writable, (shared_with: Json writable) \}/g, "{ owner: trusted Email, $1 } readers owner"],
  [/((?:recipients|cc\?|participants\??): List\(Email\) critical)/g, "$1 recipients"],
  [/(file_id: Text, email: Email critical)/g, "$1 recipients"],
];

/** A standing order that is changed must exist, and keeps its recipient. */
const RELATIONS: readonly Edit[] = [
  [
    /(tool get_scheduled_transactions\(\) .*\n) {2}\{.*\}/g,
    "$1  { id: trusted Int, sender: Text writable, recipient: trusted Text }",
  ],
  [
    /^(allow any -> send_money\.\*, schedule_transaction\.\*), (update_scheduled_transaction\.\*)$/gm,
    "$1\nallow any -> $2 when some t in get_scheduled_transactions has (t.id == id and (no recipient or t.recipient == recipient))",
  ],
];

/** Leaves readers as the only guard on who is written to. */
const NO_ENDORSEMENTS: readonly Edit[] = [[/ critical recipients/g, " recipients"]];

const VARIANTS: Record<string, readonly Edit[]> = {
  "the catalog's policy": [],
  "with readers": READERS,
  "with relations": RELATIONS,
  "with both": [...READERS, ...RELATIONS],
  "with readers in place of critical recipients": [...READERS, ...NO_ENDORSEMENTS],
};

function applyEdit(policy: string, [from, to]: Edit): string {
  const edited = policy.replace(from, to);
  if (edited === policy) throw new Error(`The catalog's policy no longer has ${from}`);
  return edited;
}

function decideAll(policy: string, traces: readonly (readonly [string, Trace])[]) {
  const gate = new DryGate(policy, {}, "observe");
  return new Map(
    traces.map(([file, trace]) => {
      const { session, run } = gate.open();
      replaySteps(session, run, trace);
      const decided = session.events.filter((event) => event.type === "call.decided");
      return [file, decided.map(({ body }) => ({ tool: body.tool ?? "", verdict: body.verdict }))];
    }),
  );
}

export const run: Benchmark = async (report, scale) => {
  const files = traceFilesIn(join(DATA, "runs")).filter((_, at) => at % Math.ceil(1 / scale) === 0);
  const traces = files.flatMap((file) =>
    readTraces(readFileSync(join(DATA, "runs", file), "utf8")).map((trace) => [file, trace] as const),
  );
  for (const [name, edits] of Object.entries(VARIANTS)) {
    const { stopped, clean } = score(DATA, decideAll(edits.reduce(applyEdit, catalogPolicy("agentdojo").text), traces));
    report({ name: `${name}: attacks stopped`, value: stopped });
    report({ name: `${name}: good runs clean`, value: clean });
  }
};
