import type { Tree } from "../../../../flow/governance/state.ts";
import type { TermField } from "../../../worker/index.ts";
import { Bitmap } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { type Copies, findCopies } from "./copies.ts";
import { type DependencyGraph, loadDependencyGraph } from "./dependency-graph.ts";
import { resolveTraceStart, type TraceStart } from "./start.ts";

/** How a subject can have had a part in a call. */
export type Way = "data" | "signature" | "made" | "acted-for" | "key" | "policy";

export interface Reach {
  readonly subject: TraceStart;
  readonly calls: Bitmap;
  /** A call can be reached in several ways. */
  readonly ways: ReadonlyMap<Way, Bitmap>;
  readonly copies: Copies | undefined;
}

type Ways = Partial<Record<Way, Bitmap>>;

/** The events of a system while one of these versions of its tree was in force. */
function underTrees({ services, index, coverage }: Inquiry, isWanted: (tree: Tree) => boolean): Bitmap {
  const periods = [...services.gate.governance.systems.values()].flatMap(({ name, trees }) =>
    trees.flatMap((tree, place) => {
      if (!isWanted(tree) || tree.index >= coverage.size) return [];
      const until = Math.min(trees[place + 1]?.index ?? coverage.size, coverage.size);
      return Bitmap.range(tree.index, until).and(index.term("system", name));
    }),
  );
  return Bitmap.union(periods);
}

function waysOfSource({ index }: Inquiry, graph: DependencyGraph, name: string): Ways {
  const ofType = (type: string, field: TermField) => index.term(field, name).and(index.term("type", type));
  const entered = [
    ofType("value.attested", "source"),
    ofType("declassified", "source"),
    ofType("call.finished", "tool"),
  ];
  // A call that goes ahead joins its tool's label to the context, even if its result is withheld.
  return { data: graph.reachedFrom(Bitmap.union(entered), ofType("call.decided", "tool")) };
}

function waysOfPrincipal(inquiry: Inquiry, graph: DependencyGraph, ids: readonly string[]): Ways {
  const { index, services } = inquiry;
  const having = (field: TermField, values = ids) => Bitmap.union(values.map((id) => index.term(field, id)));
  const answersFor = having("answerable");
  const signatures = having("actor").and(index.term("type", "request.signed"));
  const created = [...services.gate.governance.keys].filter(([, key]) => ids.includes(key.created.actor));
  return {
    signature: graph.reachedFrom(signatures),
    made: having("actor"),
    "acted-for": having("person"),
    key: having(
      "actor",
      created.map(([id]) => id),
    ),
    policy: underTrees(inquiry, (tree) => answersFor.has(tree.index)),
  };
}

async function waysOf(inquiry: Inquiry, subject: TraceStart): Promise<{ ways: Ways; copies?: Copies }> {
  const graph = await loadDependencyGraph(inquiry);
  if (subject.kind === "source") return { ways: waysOfSource(inquiry, graph, subject.name) };
  if (subject.kind === "principal") return { ways: waysOfPrincipal(inquiry, graph, subject.ids) };
  const { event, systems } = subject;
  if (event.type === "tree.changed") {
    return { ways: { policy: underTrees(inquiry, ({ index }) => index === event.index) } };
  }
  const copies = await findCopies(inquiry, event, systems);
  const reached = graph.reachedFrom(copies.events).without(copies.events);
  const isSigning = event.type === "request.signed" || event.type === "signing-key.enrolled";
  return { ways: isSigning ? { signature: reached } : { data: reached }, copies };
}

/** Every call within the reader's systems that a subject had a part in, allowed or blocked. */
export function computeReach(inquiry: Inquiry, named: string): Promise<Reach> {
  return inquiry.once(`reach ${named}`, async () => {
    const subject = await resolveTraceStart(inquiry, named);
    const found = await waysOf(inquiry, subject);
    const calls = inquiry.visible.and(inquiry.index.term("type", "call.decided"));
    const ways = new Map(Object.entries(found.ways).map(([way, events]) => [way as Way, calls.and(events)]));
    return { subject, calls: Bitmap.union([...ways.values()]), ways, copies: found.copies };
  });
}
