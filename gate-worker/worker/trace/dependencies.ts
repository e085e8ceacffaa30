import type { Body } from "../../../flow/events/event.ts";
import { isFor, unhandled } from "../../../flow/events/event-types.ts";
import type { Seen } from "../projections/projection.ts";

/** Each event has two nodes: what it made (a value, a plan, a call, a signature), and the link that it added to a context. */
const nodeOf = (index: number): number => 2 * index;
const linkOf = (index: number): number => 2 * index + 1;

export type Dependency = readonly [child: number, parent: number];

type Chosen = Pick<Body<"value.written">, "choice" | "decider">;

const linksOf = (index: number | null | undefined) => (index === null || index === undefined ? [] : [linkOf(index)]);

const deciding = ({ choice, decider }: Chosen): number[] => [
  ...(choice.plan === undefined ? linksOf(decider.context) : [nodeOf(choice.plan)]),
  ...(choice.parents ?? []).map(nodeOf),
];

function parentsOf({ event, family }: Seen): number[] {
  if (!isFor("trace", event)) return [];
  switch (event.type) {
    case "value.written":
      return deciding(event.body);
    case "value.computed":
      return [...deciding(event.body), ...event.body.operands.map(nodeOf)];
    case "value.read":
      return [nodeOf(event.body.value)];
    case "run.returned":
      return [nodeOf(event.body.value), ...linksOf(family?.runs.get(event.body.child)?.context.link)];
    case "plan.recorded":
      return linksOf(event.body.decider.context);
    case "plan.branched":
      return [nodeOf(event.body.plan), nodeOf(event.body.condition)];
    case "call.decided":
      if (event.body.resumes !== undefined) return [nodeOf(event.body.resumes)];
      return [
        ...deciding(event.body),
        ...event.body.arguments.flatMap(({ value }) => (value === undefined ? [] : nodeOf(value))),
      ];
    case "call.finished":
    case "request.opened":
      return [nodeOf(event.body.call)];
    case "request.signed":
      return [nodeOf(event.body.key)];
    case "signing-key.enrolled":
      return event.body.vouchedBy ? [nodeOf(event.body.vouchedBy.key)] : [];
    case "declassified":
      if (event.body.channel.name === "signed") return event.body.channel.signatures.map(({ index }) => nodeOf(index));
      return (event.body.channel.matches ?? []).map(({ value }) => nodeOf(value ?? event.body.tree));
    default:
      return unhandled(event);
  }
}

/** What an event depends on, in an order in which one pass over the log carries a mark from any node to all that it reaches. */
export function listDependencies(seen: Seen): Dependency[] {
  const { event, family } = seen;
  const { index, body } = event;
  const found = parentsOf(seen).map((parent): Dependency => [nodeOf(index), parent]);
  if ("link" in body && body.link) {
    for (const parent of [nodeOf(index), ...linksOf(body.link.after)]) found.push([linkOf(index), parent]);
  }
  if (event.type === "declassified") {
    // It is written after the call that it serves, so that call's link is brought up to date too.
    const { serves } = event.body;
    found.push([nodeOf(serves), nodeOf(index)]);
    if (family?.calls.get(serves)?.decided.body.link) found.push([linkOf(serves), nodeOf(serves)]);
  }
  return found;
}
