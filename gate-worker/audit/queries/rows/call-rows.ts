import { isUncaptured } from "../../../../flow/content/not-captured.ts";
import type { Body, Event } from "../../../../flow/events/event.ts";
import { explainVerdict } from "../../../../flow/explain/verdict.ts";
import { UNLABELLED } from "../../../../flow/label.ts";
import type { CallNames } from "../../../../flow/run/call-inputs.ts";
import { goesAhead } from "../../../../flow/run/call-inputs.ts";
import type { ContentItem } from "../../../worker/index.ts";
import { amountIn, findAmountArgument, findFollowers, readShownContent, valueNamed } from "../../../worker/index.ts";
import type { Inquiry } from "../inquiry.ts";
import type { ArgumentRow, CallRow, Row } from "../rows.ts";
import { loadFrame, ofType } from "./frame.ts";

const UNCAPTURED = {
  sentence: "Unknown: the trace did not capture this call's arguments, so it is recorded as blocked.",
  remedy: "Turn on content capture in the tracer.",
};

function argumentRows(
  body: Body<"call.decided">,
  items: readonly ContentItem[],
  names: CallNames | undefined,
): ArgumentRow[] {
  return body.arguments.map(({ name }, position) => {
    const { label = UNLABELLED, declassified = null, critical = false, failure } = body.checked[position] ?? {};
    return {
      name: name ?? names?.arguments[position] ?? null,
      value: items[position]?.value ?? { state: "erased" },
      label,
      declassified,
      critical,
      failed: failure?.check ?? null,
    };
  });
}

export async function callRows(inquiry: Inquiry, asked: readonly Event[]): Promise<CallRow[]> {
  const { services, coverage } = inquiry;
  const { governance } = services.gate;
  const { policies } = governance;
  const { events, row, via, person, name, clearance } = await loadFrame(inquiry, ofType(asked, "call.decided"));
  const signed = events.filter(({ body }) => body.resumes !== undefined);
  const [outcomesOf, declassificationsOf, itemsOf] = await Promise.all([
    findFollowers(
      services,
      events.map(({ index }) => index),
      ["call.finished"],
      coverage.size,
    ),
    findFollowers(
      services,
      signed.map(({ index }) => index),
      ["declassified"],
      coverage.size,
    ),
    readShownContent(services, events, clearance),
  ]);
  const outcomes = events.flatMap(({ index }) => outcomesOf(index));
  const referenceOf = await readShownContent(services, outcomes, clearance, (field) => field === "reference");

  return events.map((event) => {
    const { body } = event;
    const items = itemsOf(event);
    const undeclared = body.names === undefined ? undefined : items.at(-1)?.value;
    const names = undeclared?.state === "shown" ? (undeclared.content as CallNames) : undefined;
    const holder = findAmountArgument(governance, body);
    const sum = items.find(({ commitment }) => commitment === holder?.commitment)?.value;
    const [finished] = outcomesOf(event.index);
    const signatures = declassificationsOf(event.index).flatMap(({ body: { channel } }) =>
      channel.name === "signed" ? channel.signatures : [],
    );
    const passed = argumentRows(body, items, names);
    const values = passed.map(({ value }) => value);
    const decided = policies.has(body.policy) ? explainVerdict(policies.policy(body.policy), body) : undefined;
    const explanation = body.tool !== null && isUncaptured(via(event), values) ? UNCAPTURED : decided;
    return Object.assign<Row, Omit<CallRow, keyof Row>>(row(event), {
      tool: body.tool ?? names?.tool ?? null,
      isDeclared: body.tool !== null,
      verdict: body.verdict,
      check: body.block?.check ?? null,
      sentence: explanation?.sentence ?? "It names a policy that was never in force.",
      remedy: explanation?.remedy ?? null,
      mode: body.mode,
      via: via(event),
      person: person(event),
      arguments: passed,
      amount: (sum?.state === "shown" && amountIn(sum.content, holder?.fields)) || null,
      signers: [...new Set(signatures.map(({ signer }) => signer))].map(name),
      request: body.resumes ?? body.request ?? null,
      outcome: finished?.body.aborted ? "aborted" : (finished?.body.status ?? (goesAhead(body) ? "missing" : "none")),
      finished: finished?.index ?? null,
      reference: (finished && valueNamed(referenceOf(finished), "reference")) ?? null,
    });
  });
}
