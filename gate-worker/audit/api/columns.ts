import type { Shown } from "../../worker/index.ts";
import type { ArgumentRow, Named, Rows } from "../queries/rows.ts";
import type { View } from "../queries/view.ts";

export type Cell = string | number | null | undefined;
type Columns<Row> = Readonly<Record<string, (row: Row) => Cell>>;

function text(shown: Shown | null | undefined): Cell {
  if (!shown) return null;
  if (shown.state === "hidden") return `[hidden: ${shown.level}]`;
  if (shown.state === "erased") return "[erased]";
  if (shown.state === "lost") return "[lost in recovery]";
  return typeof shown.content === "string" || shown.content === null ? shown.content : JSON.stringify(shown.content);
}

const names = (principals: readonly Named[]): string => principals.map(({ name }) => name).join("; ");

const argumentsOf = (passed: readonly ArgumentRow[] = []): string =>
  passed.map(({ name, value }) => `${name ?? "[undeclared]"}: ${text(value)}`).join("; ");

/** A spreadsheet's columns for each view, after those for the event's number, time, system, run and actor. */
export const COLUMNS: { readonly [V in View]: Columns<Rows[V]> } = {
  events: {
    Type: (row) => row.type,
    Summary: (row) => row.summary,
    Tool: (row) => row.tool,
    Verdict: (row) => row.verdict,
    Label: (row) => row.label,
    "Trust injection": (row) => row.injection,
    Via: (row) => row.via,
  },
  calls: {
    "Acting for": (row) => row.person?.name,
    Tool: (row) => row.tool,
    Verdict: (row) => row.verdict,
    "Blocked by": (row) => row.check,
    Reason: (row) => row.sentence,
    Arguments: (row) => argumentsOf(row.arguments),
    Amount: (row) => row.amount?.value,
    Currency: (row) => row.amount?.currency,
    Signers: (row) => names(row.signers),
    Request: (row) => row.request,
    Outcome: (row) => row.outcome,
    Reference: (row) => text(row.reference),
    Mode: (row) => row.mode,
    Via: (row) => row.via,
  },
  runs: {
    "Acting for": (row) => row.person?.name,
    Title: (row) => text(row.title),
    Model: (row) => row.model,
    Parent: (row) => row.parent,
    Events: (row) => row.events,
    Calls: (row) => row.calls,
    Blocks: (row) => row.blocks,
    "Trust injections": (row) => row.injections,
    Bits: (row) => row.bits,
    "Closed by event": (row) => row.closed,
    Via: (row) => row.via,
  },
  requests: {
    "Acting for": (row) => row.person?.name,
    Tool: (row) => row.tool,
    Call: (row) => row.call,
    Status: (row) => row.status,
    "Expires (UTC)": (row) => row.expires,
    Needs: (row) => row.terms.map(({ quorum, group }) => `${quorum} of ${group}`).join("; "),
    Signatures: (row) =>
      row.signatures
        .map(({ signer, decision, browserKey }) => `${signer.name}: ${decision}${browserKey ? " (browser key)" : ""}`)
        .join("; "),
    "Used by call": (row) => row.usedBy,
  },
  trust: {
    Kind: (row) => row.kind,
    What: (row) => row.what,
    Summary: (row) => row.summary,
    "Who answers for it": (row) => row.answerable.map(({ name, part }) => `${name} (${part})`).join("; "),
    Channel: (row) => (row.browserKey ? "signed (browser key)" : row.channel),
    Bits: (row) => row.bits,
    Tool: (row) => row.tool,
    Argument: (row) => row.argument,
    From: (row) => row.from,
    To: (row) => row.to,
    "Served call": (row) => row.served?.index,
    "Its arguments": (row) => argumentsOf(row.served?.arguments),
    "Its outcome": (row) => row.served?.outcome,
  },
  findings: {
    Finding: (row) => row.rule,
    Severity: (row) => row.severity,
    Detail: (row) => row.detail,
    Principal: (row) => row.principal?.name,
    Evidence: (row) => row.events.map((index) => `#${index}`).join(" "),
    "Acknowledged by": (row) => row.acknowledged?.author.name,
    Note: (row) => text(row.acknowledged?.note),
  },
};
