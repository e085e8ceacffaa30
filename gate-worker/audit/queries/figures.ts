import type { Access } from "../../../flow/events/people.ts";
import type { InjectionKind } from "../../../flow/trust-injections.ts";
import type { FindingRow, Named, RequestRow } from "./rows.ts";
import type { Counted, Coverage, Timeline, Unjudged, ViewRecord } from "./view.ts";

/** Over the amounts of all the calls of a view. Sums are exact decimals. */
export interface Totals {
  readonly currencies: readonly {
    readonly currency: string;
    readonly allowed: string;
    readonly allowedCalls: number;
    readonly blocked: string;
    readonly blockedCalls: number;
  }[];
  /** Calls that are left out: above the reader's clearance, erased, or not read from the vault yet (ask again). */
  readonly hidden: number;
  readonly erased: number;
  readonly pending: number;
  readonly at: string;
  readonly unjudged: Unjudged;
}

export interface Deciding {
  readonly approved: number;
  readonly rejected: number;
  /** From 0 to 1. Null, like the median, for someone who has decided nothing. */
  readonly approvalRate: number | null;
  /** From a request's opening to their signature. */
  readonly medianSeconds: number | null;
}

export interface PrincipalRow extends Named, Deciding {
  readonly injections: number;
  readonly byKind: Readonly<Record<InjectionKind, number>>;
  readonly bits: number;
  readonly lastActive: { readonly index: number; readonly time: string } | null;
}

/** Trust injections by principal and tool. `counts[row][column]` goes with `principals[row]` and `tools[column]`. */
export interface HeatMap {
  readonly principals: readonly Named[];
  readonly tools: readonly string[];
  readonly counts: readonly (readonly number[])[];
}

/** One role, place in a group, API key or signing key. */
export interface AccessRow {
  /** The event that granted it. */
  readonly index: number;
  readonly holder: Named;
  readonly kind: "role" | "group" | "key" | "signing-key";
  /** The role, the group, the key's rights, or the kind of signing key. */
  readonly what: string;
  readonly systems: Access["systems"];
  readonly clearance: Access["clearance"] | null;
  readonly grantedBy: Named;
  readonly granted: string;
  readonly expires: string | null;
  readonly revoked: { readonly index: number; readonly time: string; readonly by: Named } | null;
  /** The last event that needed it, up to the end of the day asked for. Merely reading leaves no event. */
  readonly lastUsed: { readonly index: number; readonly time: string } | null;
}

/** A principal's trust injections as the list has them, against those that the leaves give. */
export interface ListCheck {
  readonly size: number;
  readonly root: string;
  /** How many events this check read. */
  readonly read: number;
  /** Where it went on from the sealed result of earlier checks: when the first of those began. */
  readonly sealedSince: string | null;
  readonly view: ViewRecord;
  /** Of those listed for the view's period, how many its other terms leave. */
  readonly shown: number;
  readonly listed: number;
  readonly inLedger: number;
  readonly missing: readonly number[];
  readonly extra: readonly number[];
}

export interface RuleUse {
  readonly line: number;
  readonly text: string;
  readonly allowed: number;
  readonly blocked: number;
  /** The query on /calls that lists them. */
  readonly query: string;
}

export interface Overview {
  readonly coverage: Coverage;
  readonly openRequests: { readonly total: number; readonly soonest: readonly RequestRow[] };
  readonly openFindings: { readonly total: number; readonly critical: number; readonly newest: readonly FindingRow[] };
  readonly calls: { readonly allowed: number; readonly blocked: number; readonly missingOutcome: number };
  readonly runs: number;
  readonly injections: number;
  readonly verdicts: Timeline;
  readonly mostBlocked: readonly Counted[];
  readonly mostTrusting: readonly PrincipalRow[];
}
