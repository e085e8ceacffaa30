import { type Fields, known, type Leaf } from "./leaf.ts";
import { BEST, type Level, mix, parseLevel, WORST } from "./level.ts";
import type { Conversation, Node, RunTree } from "./tree.ts";

export const nodeAt = (tree: RunTree, index: number | undefined): Node => known(tree.nodes, index, "a value or plan");

const UNTRUSTED: Level = { trust: WORST.trust, secrecy: BEST.secrecy };

/** What a model may have read besides. How secret that is depends on the policy, which is not known here. */
const unreported = (tree: RunTree, { opened }: Conversation): Level =>
  tree.rules >= 2 && opened.body.context !== "complete" ? UNTRUSTED : BEST;

/** Whatever chose a step: the plan that it cites or else all that the model has read, and the parents that it admits. */
export function chooserLevel(
  tree: RunTree,
  run: Conversation,
  { choice = {} }: Fields,
  context: Level | undefined,
): Level {
  const base =
    choice.plan === undefined ? mix(context ?? WORST, unreported(tree, run)) : nodeAt(tree, choice.plan).level;
  const parents = (choice.parents ?? []).map((index) => nodeAt(tree, index).level);
  return mix(base, parseLevel(choice.stricter), ...parents);
}

export function read(tree: RunTree, run: Conversation, level: Level, { link }: Fields): void {
  run.context = tree.capped(
    parseLevel(link?.label),
    mix(run.context ?? BEST, level, unreported(tree, run)),
    "The context",
  );
}

/** Only an event that says that it vouches, and so counts as a trust injection, brings in anything above untrusted. */
function enter(tree: RunTree, run: Conversation, { index, body }: Leaf, secrecy: number, isRead: boolean): void {
  const ceiling = mix(
    { trust: body.vouches && !body.unseen ? BEST.trust : WORST.trust, secrecy },
    parseLevel(body.stricter),
  );
  const level = tree.capped(parseLevel(body.label), ceiling, "The value");
  tree.nodes.set(index, { level, fieldsUpTo: ceiling });
  if (isRead) read(tree, run, level, body);
}

function finish(tree: RunTree, run: Conversation, leaf: Leaf): void {
  const call = known(tree.decisions, leaf.body.call, "a call");
  const { verdict, mode, choice } = call.leaf.body;
  if (verdict !== "allow" && mode !== "observe") tree.complaints.push("A call that was blocked has an outcome.");
  if (leaf.body.status === "ok") tree.succeeded.add(call.leaf.index);
  if (leaf.body.content === undefined) return;
  enter(tree, run, leaf, mix(call.chooser, ...call.inputs).secrecy, choice?.plan === undefined);
}

function compute(tree: RunTree, run: Conversation, { index, body }: Leaf): void {
  const [whole, ...others] = (body.operands ?? []).map((operand) => nodeAt(tree, operand));
  const chooser = mix(chooserLevel(tree, run, body, run.context), ...others.map(({ level }) => level));
  // A field can be better than the value around it, but no better than what was vouched for when it entered.
  const selects = (body.operation === "pick" || body.operation === "find") && body.facts?.field !== undefined;
  const fieldsUpTo = selects && whole?.fieldsUpTo ? mix(whole.fieldsUpTo, chooser) : undefined;
  const level = tree.capped(parseLevel(body.label), fieldsUpTo ?? mix(chooser, whole?.level ?? BEST), "The value");
  tree.nodes.set(index, fieldsUpTo ? { level, fieldsUpTo } : { level });
}

/** Propagates levels through every event that makes or reads a value, and holds each recorded label against them. */
export function propagate(tree: RunTree, run: Conversation, leaf: Leaf): void {
  const { index, type, body } = leaf;
  const derive = (ceiling: Level) =>
    tree.nodes.set(index, { level: tree.capped(parseLevel(body.label), ceiling, "The value") });
  switch (type) {
    case "value.attested":
      enter(tree, run, leaf, BEST.secrecy, body.link !== undefined);
      break;
    case "call.finished":
      finish(tree, run, leaf);
      break;
    case "value.computed":
      compute(tree, run, leaf);
      break;
    case "value.written":
    case "plan.recorded":
      derive(chooserLevel(tree, run, body, run.context));
      break;
    case "value.read":
      read(tree, run, nodeAt(tree, body.value).level, body);
      break;
    case "run.returned":
      derive(
        mix(nodeAt(tree, body.value).level, tree.conversation(body.child).context ?? WORST, unreported(tree, run)),
      );
      break;
  }
}
