import type { Event, RunEventType } from "../../../flow/events/event.ts";
import { isFor, unhandled } from "../../../flow/events/event-types.ts";
import { listCommitments } from "../../../flow/replay/commitments.ts";

type RunEvent = Event<RunEventType>;

/** The events whose content went into this one's, besides what its decider had read. */
function parentsOf(event: RunEvent): (number | undefined)[] {
  const chosen = "choice" in event.body ? [event.body.choice.plan, ...(event.body.choice.parents ?? [])] : [];
  if (!isFor("content", event)) return [];
  switch (event.type) {
    case "value.written":
    case "call.decided":
      return chosen;
    case "value.computed":
      return [...chosen, ...event.body.operands];
    case "call.finished":
      return [event.body.call];
    // These hold a copy, which is found by its commitment, or content of their own.
    case "run.opened":
    case "run.forked":
    case "run.returned":
    case "value.attested":
    case "value.read":
    case "plan.recorded":
    case "plan.branched":
    case "request.opened":
    case "request.signed":
      return [];
    default:
      return unhandled(event);
  }
}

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
      if (written.length > 0 && body.forms) reached.add(body.forms);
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
