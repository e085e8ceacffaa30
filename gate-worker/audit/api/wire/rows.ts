import { z } from "zod";
import { CHECKS, REQUEST_STATUSES } from "../../../../flow/events/call.ts";
import { REQUEST_EVENTS } from "../../../../flow/events/request.ts";
import { index, label, mode, runId, time } from "../../../../flow/events/scalars.ts";
import { INJECTION_KINDS } from "../../../../flow/trust-injections.ts";
import { count, listSchema, moment, named, row, shown, verdict, via } from "./parts.ts";

const check = z.enum(CHECKS);
const summary = z.string().describe("What happened, for people to read. Its wording may change");
const person = named.nullable().describe("Whom the run acts for");
const browserKey = z.boolean().describe("Signed without a passkey");

export const eventRow = z
  .object({
    ...row.shape,
    type: z.string(),
    summary,
    via,
    tool: z.string().nullable(),
    verdict: verdict.nullable(),
    label: label.nullable(),
    injection: z.enum(INJECTION_KINDS).nullable().describe("The kind of trust injection that it is"),
  })
  .meta({ id: "EventRow" });

const argument = z.object({
  name: z.string().nullable().describe("Null if it is undeclared, and hidden or erased"),
  value: shown,
  label,
  declassified: label.nullable().describe("Its label after a declassification"),
  critical: z.boolean(),
  failed: check.nullable(),
});

export const callRow = z
  .object({
    ...row.shape,
    tool: z.string().nullable().describe("Null if it is undeclared, and hidden or erased"),
    isDeclared: z.boolean(),
    verdict,
    check: check.nullable().describe("What blocked it"),
    sentence: summary,
    remedy: z.string().nullable(),
    mode,
    via,
    person,
    arguments: listSchema(argument),
    amount: z
      .object({ value: z.string(), currency: z.string() })
      .nullable()
      .describe("Its first Amount argument, where that is shown"),
    signers: listSchema(named),
    request: index.nullable().describe("The request that it opened or resumed"),
    outcome: z
      .enum(["ok", "error", "missing", "none", "aborted"])
      .describe(
        "`missing`: it went ahead, and none was reported. `none`: it did not go ahead. `aborted`: it was allowed, and never started",
      ),
    finished: index.nullable().describe("The event of its outcome"),
    reference: shown.nullable().describe("The outcome's outside reference, such as the bank's"),
  })
  .meta({ id: "CallRow" });

export const runRow = z
  .object({
    ...row.shape,
    run: runId,
    parent: runId.nullable(),
    title: shown,
    model: z.string().nullable(),
    person,
    via,
    events: count,
    calls: count,
    blocks: count,
    injections: count,
    bits: count,
    closed: index.nullable().describe("The event that closed it"),
  })
  .meta({ id: "RunRow" });

const opened = REQUEST_EVENTS["request.opened"].shape;
const signature = moment.extend({ signer: named, decision: z.enum(["approve", "reject", "revoke"]), browserKey });

export const requestRow = z
  .object({
    ...row.shape,
    call: opened.call,
    tool: z.string(),
    person,
    status: z.enum(REQUEST_STATUSES),
    expires: time,
    terms: opened.terms,
    arguments: opened.arguments,
    signatures: listSchema(signature),
    usedBy: index.nullable().describe("The allowed call that spent it"),
  })
  .meta({ id: "RequestRow" });

const part = z.enum(["signer", "key", "person", "rule", "proposer", "applier", "granter"]);

export const injectionRow = z
  .object({
    ...row.shape,
    type: z.string(),
    summary,
    kind: z.enum(INJECTION_KINDS),
    what: z.string().describe("Its sort within its kind, such as endorse, release, source, policy or role"),
    channel: z.enum(["typed", "signed"]).nullable(),
    bits: count.nullable(),
    answerable: listSchema(z.object({ ...named.shape, part })),
    tool: z.string().nullable(),
    argument: z.string().nullable(),
    from: label.nullable(),
    to: label.nullable(),
    browserKey,
    served: callRow.nullable().describe("The call that a declassification served, or that cited the plan"),
    followedBy: z.string().nullable().describe("For other kinds, the query on calls that shows what followed"),
  })
  .meta({ id: "TrustRow" });

export const noteRow = moment.extend({ author: named, note: shown }).meta({ id: "Note" });

export const findingRow = z
  .object({
    ...row.shape,
    id: z.string(),
    rule: z.string(),
    title: z.string(),
    severity: z.enum(["critical", "warning"]),
    detail: z.string(),
    principal: named.nullable().describe("Whom it is about"),
    events: listSchema(index),
    acknowledged: noteRow.nullable(),
  })
  .meta({ id: "FindingRow" });
