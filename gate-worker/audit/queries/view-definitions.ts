import type { Terms } from "../../worker/index.ts";
import { Bitmap } from "../../worker/index.ts";
import type { ContentField } from "./content/field.ts";
import { modelField } from "./content/model.ts";
import { PAYMENT_FIELDS } from "./content/payment-fields.ts";
import { FIELDS, type Field } from "./language/fields.ts";
import type { View } from "./view.ts";

export interface ViewDefinition {
  /** The events that are its rows. Without this, all. */
  rows?(index: Terms): Bitmap;
  /** Its rows are standing events, so it loads no period. */
  readonly isStanding?: boolean;
  /** By their names in a query. Every view also takes a period, `index` and `run`. */
  readonly fields: ReadonlyMap<string, Field>;
  /** Its further fields, whose values are in the vault. */
  readonly content?: ReadonlyMap<string, ContentField>;
  readonly facets: readonly string[];
  /** Fields that it can be sorted by. A row has at most one value of each, which never changes, so cursors hold. */
  readonly sortable: readonly string[];
  /** The field that splits its timeline. */
  readonly series: string;
}

const { type, system, principal, actor, person, signer, tool, source, policy, rule, verdict, check, mode, via } =
  FIELDS;
const { integrity, confidentiality, kind, what, channel, bits, decision, outcome, finding, severity, has } = FIELDS;

const named = (fields: Record<string, Field>) => new Map(Object.entries(fields));
const ofType = (name: string) => (index: Terms) => index.term("type", name);

const people = { principal, actor, person };
const ofCalls = {
  system,
  ...people,
  signer,
  tool,
  verdict,
  check,
  source,
  outcome,
  mode,
  via,
  policy,
  rule,
  integrity,
  confidentiality,
};

export const VIEW_DEFINITIONS: Readonly<Record<View, ViewDefinition>> = {
  events: {
    fields: named({ type, ...ofCalls, kind, what, channel, decision, finding, severity }),
    facets: ["type", "verdict", "system", "tool", "actor", "integrity", "via"],
    sortable: ["type"],
    series: "verdict",
  },
  calls: {
    rows: ofType("call.decided"),
    fields: named({ ...ofCalls, has: FIELDS.callHas }),
    content: new Map(Object.entries({ ...PAYMENT_FIELDS, model: modelField })),
    facets: ["verdict", "tool", "check", "outcome", "system", "person", "signer", "mode"],
    sortable: ["verdict", "tool", "system"],
    series: "verdict",
  },
  runs: {
    rows: ofType("run.opened"),
    fields: named({ system, ...people, via, has, status: FIELDS.runStatus }),
    content: new Map([["model", modelField]]),
    facets: ["status", "has", "system", "person", "via"],
    sortable: ["system"],
    series: "status",
  },
  requests: {
    rows: ofType("request.opened"),
    fields: named({ system, ...people, signer, tool, status: FIELDS.requestStatus }),
    facets: ["status", "tool", "system", "signer", "person"],
    sortable: ["tool", "system"],
    series: "status",
  },
  trust: {
    rows: (index) => Bitmap.union([...index.values("kind").values()]),
    // Here a principal is one who answers for the injection, and not merely one who is involved in it.
    fields: named({
      system,
      ...people,
      principal: FIELDS.answerable,
      signer,
      kind,
      what,
      channel,
      bits,
      tool,
      source,
      rule,
      via,
      type,
    }),
    facets: ["kind", "principal", "what", "channel", "tool", "system"],
    sortable: [],
    series: "kind",
  },
  findings: {
    rows: ofType("finding.raised"),
    isStanding: true,
    fields: named({ system, principal, finding, severity, status: FIELDS.findingStatus }),
    facets: ["status", "severity", "finding", "system"],
    sortable: ["severity"],
    series: "severity",
  },
};
