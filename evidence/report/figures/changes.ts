import { describeLoad } from "../../../flow/change/feed-rights.ts";
import { PROFILE_TEXTS, type RiskClass } from "../../../flow/events/compliance.ts";
import type { Event } from "../../../flow/events/event.ts";
import type { Mode } from "../../../flow/events/scalars.ts";
import { rootRunId } from "../../../flow/events/streams.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { describeBudgets } from "../../../flow/policy/budgets.ts";
import { classifyTreeChange } from "../../../flow/trust-injections.ts";
import { getOrInsert, type Section, type Span, within } from "./section.ts";

export interface Change {
  readonly event: number;
  readonly time: string;
  readonly by: readonly string[];
  /** `files` is a new version of the lists, prompts or skills, under the same policy, and `feed` one that a list's feed loaded. */
  readonly what: "policy" | "budget" | "files" | "feed" | "mode" | "profile" | "retention" | "rules";
  /** A policy's digest, a mode, a risk class, a number of months, a version of the rules, budgets or a load. */
  readonly from: string | null;
  readonly to: string | null;
}

/** A model and an agent version, by their pseudonyms, as runs declared them. */
export interface Version {
  readonly model: string | null;
  readonly agent: string | null;
  readonly first: number;
  readonly began: string;
  last: number;
  ended: string;
  runs: number;
}

export interface Profile {
  /** The one in force at the period's end. */
  readonly event: number | null;
  readonly riskClass: RiskClass | null;
  readonly retentionMonths: number | null;
  readonly missing: readonly string[];
}

export interface Changes {
  readonly changes: readonly Change[];
  readonly versions: readonly Version[];
  readonly modes: readonly (Span & { readonly mode: Mode; readonly event: number })[];
  readonly profile: Profile;
}

export function toProfile(set: Event<"profile.set"> | undefined): Profile {
  const { riskClass = null, retentionMonths = null, stated = [] } = set?.body ?? {};
  const missing = [
    ...PROFILE_TEXTS.filter((name) => !stated.includes(name)),
    ...(riskClass === null ? ["riskClass"] : []),
    ...(retentionMonths === null ? ["retentionMonths"] : []),
  ];
  return { event: set?.index ?? null, riskClass, retentionMonths, missing };
}

export function changesSection(): Section<Changes> {
  const changes: Change[] = [];
  const versions = new Map<string, Version>();
  /** By the stream of each open root run. A child cannot state a version, and has its root's. */
  const agents = new Map<string, string>();
  const modes: Event<"system.created" | "mode.set">[] = [];
  let policy: string | null = null;
  let profile: Event<"profile.set"> | undefined;

  function changesOf(event: Event, governance: Governance): Pick<Change, "what" | "from" | "to">[] {
    if (event.type === "system.created" || event.type === "mode.set") {
      const from = modes.at(-1)?.body.mode ?? null;
      modes.push(event);
      return [{ what: "mode", from, to: event.body.mode }];
    }
    if (event.type === "tree.changed") {
      const from = policy;
      policy = event.body.policy;
      const { budgets, feed } = event.body;
      const kind = classifyTreeChange(governance, event);
      if (kind === "feed") return [{ what: kind, from: null, to: feed ? describeLoad(feed) : null }];
      const raised = budgets && kind === "budget" ? [{ what: kind, from: null, to: describeBudgets(budgets) }] : [];
      return [{ what: from === policy ? "files" : "policy", from, to: policy }, ...raised];
    }
    if (event.type === "rules.adopted") {
      return [{ what: "rules", from: String(event.body.from), to: String(event.body.version) }];
    }
    if (event.type !== "profile.set") return [];
    const [before, after] = [toProfile(profile), event.body];
    const [from = null, to = null] = [before, after].map(({ retentionMonths }) => retentionMonths?.toString());
    profile = event;
    const retention = from === to ? [] : [{ what: "retention" as const, from, to }];
    return [{ what: "profile", from: before.riskClass, to: after.riskClass }, ...retention];
  }

  function opened({ index, time, stream, body: { model, parent } }: Event<"run.opened">): void {
    // A child that names no model may have none: a plan's answer is read in one.
    if (parent !== undefined && model === undefined) return;
    const agent = agents.get(rootRunId(stream));
    const begun = { model: model ?? null, agent: agent ?? null, first: index, began: time, last: index, ended: time };
    const version = getOrInsert(versions, `${model} ${agent}`, () => ({ ...begun, runs: 0 }));
    Object.assign(version, { last: index, ended: time, runs: version.runs + 1 });
  }

  return {
    hear({ event, governance, inPeriod, isOwn }) {
      const changesItsRules = event.type === "rules.adopted" && modes.length > 0;
      if (!isOwn && !changesItsRules) return;
      if (event.type === "run.opened" && event.body.agent) agents.set(event.stream, event.body.agent);
      if (event.type === "run.closed") agents.delete(event.stream);
      if (event.type === "run.opened" && inPeriod) opened(event);
      for (const change of changesOf(event, governance)) {
        const by = (event.type === "tree.changed" && event.body.signers) || [event.actor];
        if (inPeriod) changes.push({ event: event.index, time: event.time, by, ...change });
      }
    },
    figures(covered) {
      const spans = modes.map(({ index, time, body }, at) => ({
        mode: body.mode,
        event: index,
        from: time,
        until: modes[at + 1]?.time ?? covered.until,
      }));
      return { changes, versions: [...versions.values()], modes: within(covered, spans), profile: toProfile(profile) };
    },
  };
}
