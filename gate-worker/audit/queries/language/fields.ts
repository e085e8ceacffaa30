import { CHECKS } from "../../../../flow/events/call.ts";
import { BODIES } from "../../../../flow/events/event.ts";
import { MODES } from "../../../../flow/events/scalars.ts";
import { CONFIDENTIALITIES, INTEGRITIES } from "../../../../flow/label.ts";
import type { Policy } from "../../../../flow/policy/policy.ts";
import { INJECTION_KINDS } from "../../../../flow/trust-injections.ts";
import type { TermField } from "../../../worker/index.ts";
import { Bitmap, FINDING_TITLES } from "../../../worker/index.ts";
import { reaches } from "../reader.ts";
import { requestsByStatus } from "../request-statuses.ts";
import type { Scope } from "../scope.ts";

/** Something that the query language can ask for. */
export interface Field {
  readonly title: string;
  /** The events that have each value. */
  sets(scope: Scope): ReadonlyMap<string, Bitmap>;
  /** The values that can be asked for, whether or not an event has them. By default, those of `sets`. */
  choices?(scope: Scope): readonly string[];
  /** How a value is read, where it is not one of the choices. */
  readonly takes?: "principal" | "number" | "digest";
}

const stored = (title: string, term: TermField, more: Partial<Field> = {}): Field => ({
  title,
  sets: ({ index }) => index.values(term),
  ...more,
});

const oneOf = (title: string, term: TermField, choices: readonly string[]) =>
  stored(title, term, { choices: () => choices });
const principal = (title: string, term: TermField) => stored(title, term, { takes: "principal" });

const derived = (title: string, sets: (scope: Scope) => Record<string, Bitmap>, name = title): Field => ({
  title,
  sets: (scope) => scope.onceHere(`field ${name}`, () => new Map(Object.entries(sets(scope)))),
});

const systemsOf = ({ services, reader }: Scope) =>
  [...services.gate.governance.systems.values()].filter(({ name }) => reaches(reader, [name]));

const policiesOf = (scope: Scope) => [
  ...new Set(systemsOf(scope).flatMap(({ trees }) => trees.map(({ body }) => body.policy))),
];

const declared = (names: (policy: Policy) => Iterable<string>) => (scope: Scope) => {
  const { policies } = scope.services.gate.governance;
  return [...new Set(policiesOf(scope).flatMap((digest) => [...names(policies.policy(digest))]))];
};

/** Open until an event ends it. */
const openOr = (ending: string) =>
  derived(
    "Status",
    ({ index, visible }) => ({
      open: visible.without(index.term("ended", ending)),
      [ending]: index.term("ended", ending),
    }),
    ending,
  );

export const FIELDS = {
  type: oneOf("Type", "type", Object.keys(BODIES)),
  system: stored("System", "system", { choices: (scope) => systemsOf(scope).map(({ name }) => name) }),
  principal: principal("Principal", "principal"),
  answerable: principal("Principal", "answerable"),
  actor: principal("Actor", "actor"),
  person: principal("Acting for", "person"),
  signer: principal("Signer", "signer"),
  tool: stored("Tool", "tool", { choices: declared(({ tools }) => tools.keys()) }),
  source: stored("Source", "source", { choices: declared(({ sources }) => sources.keys()) }),
  policy: stored("Policy", "policy", { takes: "digest", choices: policiesOf }),
  rule: stored("Policy line", "rule", { takes: "number" }),
  bits: stored("Bits", "bits", { takes: "number" }),
  verdict: oneOf("Verdict", "verdict", ["allow", "block"]),
  check: oneOf("Blocked by", "check", CHECKS),
  mode: oneOf("Mode", "mode", MODES),
  integrity: oneOf("Integrity", "integrity", INTEGRITIES),
  confidentiality: oneOf("Confidentiality", "confidentiality", CONFIDENTIALITIES),
  kind: oneOf("Kind", "kind", INJECTION_KINDS),
  what: stored("What", "what", {
    choices: ({ history }) => [
      ...new Set([
        "endorse",
        "release",
        "override",
        "source",
        "result",
        "context",
        "plan",
        "policy",
        "budget",
        "feed",
        "mode",
        "setting",
        "rules",
        "role",
        "group",
        "key",
        "signing-key",
        "address",
        "provider-group",
        ...history.listValues("what"),
      ]),
    ],
  }),
  channel: oneOf("Channel", "channel", ["typed", "signed"]),
  decision: oneOf("Decision", "decision", ["approve", "reject", "revoke"]),
  severity: oneOf("Severity", "severity", ["critical", "warning"]),
  finding: stored("Finding", "finding", {
    choices: ({ index }) => [...new Set([...FINDING_TITLES.keys(), ...index.values("finding").keys()])],
  }),
  via: derived("Via", ({ index, visible }) => {
    const [imported, reported] = [index.term("via", "import"), index.term("via", "report")];
    return { gate: visible.without(imported).without(reported), import: imported, report: reported };
  }),
  outcome: derived("Outcome", ({ index }) => {
    const [ok, error, aborted, goneAhead] = [
      index.term("outcome", "ok"),
      index.term("outcome", "error"),
      index.term("outcome", "aborted"),
      index.term("has", "gone-ahead"),
    ];
    const missing = goneAhead.without(Bitmap.union([ok, error, aborted]));
    return { ok, error, aborted, missing, none: index.term("type", "call.decided").without(goneAhead) };
  }),
  has: derived("Has", ({ index }) =>
    Object.fromEntries(["allow", "block", "request"].map((what) => [what, index.term("has", what)])),
  ),
  callHas: derived(
    "Has",
    ({ index }) => ({ request: index.term("has", "request"), amount: index.term("has", "amount") }),
    "has of calls",
  ),
  runStatus: openOr("closed"),
  findingStatus: openOr("acknowledged"),
  requestStatus: { title: "Status", sets: requestsByStatus },
} satisfies Record<string, Field>;
