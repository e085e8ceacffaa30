import { liftControl, listUnmet } from "./controls.ts";
import { chooserLevel, nodeAt, read } from "./labels.ts";
import { Broken, type Checked, type Control, known, type Leaf } from "./leaf.ts";
import { BEST, formatLevel, type Level, mix, parseLevel, risesAbove } from "./level.ts";
import type { Conversation, RunTree } from "./tree.ts";

/** A call or a branch. The declassifications that it relies on follow it at once, so it is judged after them. */
export interface Claim {
  readonly leaf: Leaf;
  readonly tree: RunTree;
  /** By argument's name, or under the empty name for a branch's condition. Declassifications raise these. */
  readonly levels: Map<string, Level>;
  /** The controls that it failed, and that no override has lifted yet. */
  readonly unmet: Map<number, Control>;
}

/** Each argument, and each field of one that was checked by itself. */
const listChecked = ({ body }: Leaf): Checked[] =>
  (body.checked ?? []).flatMap((whole) => [whole, ...(whole.fields ?? [])]);

export function claimOfCall(tree: RunTree, run: Conversation, leaf: Leaf): Claim {
  const { body } = leaf;
  if (!body.position) run.shared = run.context;
  const request = body.resumes === undefined ? undefined : known(tree.requests, body.resumes, "a request");
  const frozen = request && known(tree.decisions, request.opened.body.call, "a call");
  const chooser = frozen?.chooser ?? chooserLevel(tree, run, body, run.shared);
  const inputs =
    frozen?.inputs ??
    (body.arguments ?? []).map(({ value }) =>
      value === undefined ? chooser : mix(chooser, nodeAt(tree, value).level),
    );
  tree.decisions.set(leaf.index, { leaf, chooser, inputs });

  const levels = new Map<string, Level>();
  for (const [position, { name, label, fields = [] }] of (body.checked ?? []).entries()) {
    const level = tree.capped(parseLevel(label), inputs[position] ?? chooser, "An argument");
    if (name !== null) levels.set(name, level);
    for (const field of fields) levels.set(field.name ?? "", tree.capped(parseLevel(field.label), level, "A field"));
  }
  const goesAhead = body.verdict === "allow" || body.mode === "observe";
  if (goesAhead && body.choice?.plan === undefined) read(tree, run, mix(chooser, ...inputs), body);
  return { leaf, tree, levels, unmet: listUnmet(tree, leaf) };
}

export function claimOfBranch(tree: RunTree, leaf: Leaf): Claim {
  nodeAt(tree, leaf.body.plan);
  return { leaf, tree, levels: new Map([["", nodeAt(tree, leaf.body.condition).level]]), unmet: new Map() };
}

/** An endorsement reaches `endorsed` and no further, and each kind moves its own half of the label alone. */
export function raise({ leaf, tree, levels, unmet }: Claim, declassified: Leaf): void {
  const { body } = declassified;
  if (leaf.type === "call.decided" && leaf.body.verdict !== "allow")
    throw new Broken("It serves a call that was blocked.");
  if (body.control) {
    liftControl(tree, unmet, declassified, body.control);
    return;
  }
  const name = body.field ?? body.argument ?? "";
  const held = levels.get(name);
  if (!held) throw new Broken("It serves an argument that its call does not have.");
  const most = {
    trust: body.kind === "endorse" ? Math.max(held.trust, 1) : held.trust,
    secrecy: body.kind === "release" ? BEST.secrecy : held.secrecy,
  };
  const to = parseLevel(body.to);
  levels.set(name, mix(to, most));
  if (risesAbove(to, most))
    throw new Broken(`This kind of declassification cannot make ${formatLevel(held)} into ${formatLevel(to)}.`);
}

/** Whether the declassifications so far account for every label that the claim records. */
export function isBacked({ leaf, tree, levels }: Claim): boolean {
  if (leaf.type === "plan.branched") return !risesAbove(parseLevel(leaf.body.label), insideOf(leaf, tree, levels));
  return listChecked(leaf).every(
    ({ name, declassified }) =>
      declassified === undefined || !risesAbove(parseLevel(declassified), levels.get(name ?? "") ?? BEST),
  );
}

const insideOf = ({ body }: Leaf, tree: RunTree, levels: Claim["levels"]): Level =>
  mix(nodeAt(tree, body.plan).level, ...levels.values());

export function judge(claim: Claim): string[] {
  const { leaf, tree, levels } = claim;
  const complaints = isBacked(claim) ? [] : ["A label rose without the declassification that must follow it."];
  if (leaf.type === "plan.branched") {
    tree.nodes.set(leaf.index, { level: mix(parseLevel(leaf.body.label), insideOf(leaf, tree, levels)) });
  }
  const reachesCritical = listChecked(leaf).some(({ name, critical }) => critical && !levels.get(name ?? "")?.trust);
  if (leaf.body.verdict === "allow" && reachesCritical)
    complaints.push("Untrusted data was allowed into a critical argument.");
  if (claim.unmet.size > 0) complaints.push("A call was allowed past a control that nobody signed past.");
  return complaints;
}
