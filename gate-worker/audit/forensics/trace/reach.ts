import type { Tree } from "../../../../flow/governance/state.ts";
import type { TermField } from "../../../worker/index.ts";
import { Bitmap, type DependencyGraph, loadDependencyGraph } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { type Scope, scopeAround, scopeDuring } from "../../queries/scope.ts";
import { type Copies, findCopies } from "./copies.ts";
import { resolveTraceStart, type TraceStart } from "./start.ts";

/** How a subject can have had a part in a call. */
export type Way = "data" | "signature" | "made" | "acted-for" | "key" | "policy";

export interface Reach {
  readonly subject: TraceStart;
  readonly calls: Bitmap;
  /** It holds them all. */
  readonly scope: Scope;
  /** A call can be reached in several ways. */
  readonly ways: ReadonlyMap<Way, Bitmap>;
  readonly copies: Copies | undefined;
}

type Ways = Partial<Record<Way, Bitmap>>;

/** The events of a system while one of these versions of its tree was in force. */
async function underTrees(inquiry: Inquiry, isWanted: (tree: Tree) => boolean): Promise<Bitmap> {
  const { services, coverage } = inquiry;
  const spans = [...services.gate.governance.systems.values()].flatMap(({ name, trees }) =>
    trees.flatMap((tree, place) => {
      if (!isWanted(tree) || tree.index >= coverage.size) return [];
      const until = Math.min(trees[place + 1]?.index ?? coverage.size, coverage.size);
      return { name, events: Bitmap.range(tree.index, until) };
    }),
  );
  const { index } = await scopeAround(inquiry, Bitmap.union(spans.map(({ events }) => events)));
  return Bitmap.union(spans.map(({ name, events }) => events.and(index.term("system", name))));
}

async function waysOfSource({ index }: Scope, graph: DependencyGraph, name: string): Promise<Ways> {
  const ofType = (type: string, field: TermField) => index.term(field, name).and(index.term("type", type));
  const entered = [
    ofType("value.attested", "source"),
    ofType("declassified", "source"),
    ofType("call.finished", "tool"),
  ];
  // A call that goes ahead joins its tool's label to the context, even if its result is withheld.
  return { data: await graph.reachedFrom(Bitmap.union(entered), ofType("call.decided", "tool")) };
}

async function waysOfPrincipal(scope: Scope, graph: DependencyGraph, ids: readonly string[]): Promise<Ways> {
  const { index, services } = scope;
  const having = (field: TermField, values = ids) => Bitmap.union(values.map((id) => index.term(field, id)));
  const answersFor = having("answerable");
  const signatures = having("actor").and(index.term("type", "request.signed"));
  const created = [...services.gate.governance.keys].filter(([, key]) => ids.includes(key.created.actor));
  return {
    signature: await graph.reachedFrom(signatures),
    made: having("actor"),
    "acted-for": having("person"),
    key: having(
      "actor",
      created.map(([id]) => id),
    ),
    policy: await underTrees(scope, (tree) => answersFor.has(tree.index)),
  };
}

async function waysOf(inquiry: Inquiry, subject: TraceStart): Promise<{ ways: Ways; copies?: Copies }> {
  const graph = await loadDependencyGraph(inquiry.services, inquiry.coverage.size);
  if (subject.kind === "source") return { ways: await waysOfSource(await scopeDuring(inquiry), graph, subject.name) };
  if (subject.kind === "principal")
    return { ways: await waysOfPrincipal(await scopeDuring(inquiry), graph, subject.ids) };
  const { event, systems } = subject;
  if (event.type === "tree.changed") {
    return { ways: { policy: await underTrees(inquiry, ({ index }) => index === event.index) } };
  }
  const copies = await findCopies(inquiry, event, systems);
  const reached = (await graph.reachedFrom(copies.events)).without(copies.events);
  const isSigning = event.type === "request.signed" || event.type === "signing-key.enrolled";
  return { ways: isSigning ? { signature: reached } : { data: reached }, copies };
}

/** Every call within the reader's systems that a subject had a part in, allowed or blocked. */
export function computeReach(inquiry: Inquiry, named: string): Promise<Reach> {
  return inquiry.once(`reach ${named}`, async () => {
    const subject = await resolveTraceStart(inquiry, named);
    const found = await waysOf(inquiry, subject);
    const scope = await scopeAround(inquiry, Bitmap.union(Object.values(found.ways)));
    const calls = scope.visible.and(scope.index.term("type", "call.decided"));
    const ways = new Map(Object.entries(found.ways).map(([way, events]) => [way as Way, calls.and(events)]));
    return { subject, scope, calls: Bitmap.union([...ways.values()]), ways, copies: found.copies };
  });
}
