import { Broken, type Control, known, type Leaf } from "./leaf.ts";
import type { RunTree } from "./tree.ts";

/** The controls that an allowed call failed, by their lines. An override must follow for each. */
export function listUnmet(tree: RunTree, { body }: Leaf): Map<number, Control> {
  const facts = body.facts?.controls ?? [];
  for (const { check, rule, outcome } of body.controls ?? []) {
    const fact = facts.find((one) => one.rule === rule);
    if (outcome === "met" && !fact?.met) tree.complaints.push("A control is recorded as met against its facts.");
    if (check === "require" && fact?.met && !tree.succeeded.has(fact.earlier ?? -1)) {
      tree.complaints.push("The call that it required first had not succeeded.");
    }
  }
  return new Map(body.verdict === "allow" ? facts.filter(({ met }) => !met).map((fact) => [fact.rule, fact]) : []);
}

const recipientsOf = ({ outsiders = [] }: Control) =>
  outsiders.flatMap(({ argument, places }) => places.map((place) => `${place} ${argument}`));

const takesIn = (wider: Control, narrower: Control): boolean =>
  wider.rule === narrower.rule &&
  wider.earlier === narrower.earlier &&
  recipientsOf(narrower).every((one) => recipientsOf(wider).includes(one));

/** Only signatures lift a control, and only the failure that their request named. */
export function liftControl(tree: RunTree, unmet: Map<number, Control>, { body }: Leaf, lifted: Control): void {
  const failed = unmet.get(lifted.rule);
  if (!failed || !takesIn(lifted, failed))
    throw new Broken("It overrides a control that its call did not fail in this way.");
  if (body.channel?.name !== "signed") throw new Broken("Only signatures can override a control.");
  const { overrides = [], policy } = known(tree.requests, body.channel.request, "a request").opened.body;
  // A request may outlive its policy, and in the next one the same control may stand on another line.
  const hasMoved = known(tree.decisions, body.serves, "a call").leaf.body.policy !== policy;
  if (!overrides.some((signed) => takesIn(hasMoved ? { ...signed, rule: lifted.rule } : signed, lifted)))
    throw new Broken("Its request did not name this override.");
  unmet.delete(lifted.rule);
}
