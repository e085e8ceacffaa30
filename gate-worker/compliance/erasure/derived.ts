import type { Event, RunEventType } from "../../../flow/events/event.ts";
import { listCommitments } from "../../../flow/replay/commitments.ts";

type RunEvent = Event<RunEventType>;

/**
 * The commitments of all that descends from the seeds in a family's provenance graph: what was computed from them, what
 * a model wrote once it had read them, and the results of calls that took any of those.
 *
 * Nothing descends from a list. It names many people, and every run that used it would lose all its content.
 */
export function derivedFrom(
  events: readonly RunEvent[],
  seeds: ReadonlySet<string>,
  isList: (event: Event<"value.attested">) => boolean,
): Set<string> {
  const lists = events.flatMap((event) => (event.type === "value.attested" && isList(event) ? event.body.content : []));
  const reached = new Set([...seeds].filter((commitment) => !lists.includes(commitment)));
  /** An event can be both a node and a link of the context, and one may be reached where the other is not. */
  const [nodes, links] = [new Set<number | undefined>(), new Set<number | null>()];

  function parentsOf({ type, body }: RunEvent): (number | undefined)[] {
    const chosen = "choice" in body ? [body.choice.plan, ...(body.choice.parents ?? [])] : [];
    if (type === "value.computed") return [...chosen, ...body.operands];
    return type === "call.finished" ? [body.call] : chosen;
  }

  for (const event of events) {
    const { type, body, index } = event;
    const isDerived =
      ("decider" in body && links.has(body.decider.context)) || parentsOf(event).some((node) => nodes.has(node));
    if (type === "call.decided") {
      // An argument that was passed by handle is a copy of an earlier value, and no descendant of the decider.
      const written = body.arguments.filter(
        ({ value }, at) => value === undefined && (isDerived || nodes.has(body.facts.arguments[at]?.seenIn)),
      );
      for (const { content } of written) reached.add(content);
      if (isDerived && body.names) reached.add(body.names);
    } else if (isDerived) for (const commitment of listCommitments(event)) reached.add(commitment);

    const isReached =
      isDerived ||
      (type === "plan.branched" && nodes.has(body.plan)) ||
      listCommitments(event).some((commitment) => reached.has(commitment));
    if (isReached) nodes.add(index);
    if ("link" in body && body.link && (isReached || links.has(body.link.after))) links.add(index);
  }
  return reached;
}
