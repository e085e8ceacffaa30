import type { Body } from "../../../flow/events/event.ts";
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

function parentsOf({ event: { type, body }, family }: Seen): number[] {
  switch (type) {
    case "value.written":
      return deciding(body);
    case "value.computed":
      return [...deciding(body), ...body.operands.map(nodeOf)];
    case "value.read":
      return [nodeOf(body.value)];
    case "run.returned":
      return [nodeOf(body.value), ...linksOf(family?.runs.get(body.child)?.context.link)];
    case "plan.recorded":
      return linksOf(body.decider.context);
    case "plan.branched":
      return [nodeOf(body.plan), nodeOf(body.condition)];
    case "call.decided":
      if (body.resumes !== undefined) return [nodeOf(body.resumes)];
      return [...deciding(body), ...body.arguments.flatMap(({ value }) => (value === undefined ? [] : nodeOf(value)))];
    case "call.finished":
    case "request.opened":
      return [nodeOf(body.call)];
    case "request.signed":
      return [nodeOf(body.key)];
    case "signing-key.enrolled":
      return body.vouchedBy ? [nodeOf(body.vouchedBy.key)] : [];
    case "declassified":
      if (body.channel.name === "signed") return body.channel.signatures.map(({ index }) => nodeOf(index));
      return (body.channel.matches ?? []).map(({ value }) => nodeOf(value ?? body.tree));
    default:
      return [];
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
