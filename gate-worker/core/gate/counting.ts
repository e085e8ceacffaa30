import type { CallFacts } from "../../../flow/decide/check-call.ts";
import type { Event } from "../../../flow/events/event.ts";
import { type CallReading, countCall } from "../../../flow/examine/call.ts";
import { type Draw, isCounting, readDraw, toDraws } from "../../../flow/examine/draws.ts";
import { examineCounted, SupposedTally } from "../../../flow/examine/tally.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import { getField, type Json } from "../../../flow/json.ts";
import type { Policy } from "../../../flow/policy/policy.ts";
import { type CallCommand, goesAhead } from "../../../flow/run/call-inputs.ts";
import type { Scope } from "../../../flow/run/scope.ts";
import { conform } from "../../../flow/types/conform.ts";
import type { LiveTally } from "../tallies/live-tally.ts";
import { isSmall } from "./allowance.ts";
import { sealDigests, wasAskedElsewhere } from "./other-runs.ts";

export interface SentCall {
  readonly tool: string;
  readonly arguments: Json;
}

export interface Reading extends CallReading {
  /** What other runs know the call by, if that was worked out ahead too. */
  readonly keys?: readonly string[] | undefined;
}

export const isAnyCounted = (policy: Policy, calls: readonly SentCall[]): boolean =>
  calls.some(({ tool }) => policy.tools.get(tool)?.controls.some(isCounting));

/** Notes the pages that these calls will probably need. What it overlooks costs the write a second attempt. */
export function rehearse(scope: Scope, tally: LiveTally, calls: readonly SentCall[]): void {
  for (const call of calls) {
    const tool = scope.policy.tools.get(call.tool);
    if (!tool?.controls.some(isCounting) || !isSmall(call.arguments)) continue;
    const values = new Map<string, Json>();
    for (const { name, type } of tool.parameters.values()) {
      const value = conform(type, getField(call.arguments, name) ?? null);
      if (value !== undefined) values.set(name, value);
    }
    for (const rule of tool.controls.filter(isCounting)) {
      examineCounted(scope, tally.rehearsal, rule, readDraw(scope, rule, tool, values));
    }
  }
}

/** How one session's calls meet limits, `once` and the requests of other runs. */
export class Counting {
  readonly #live: LiveTally | "supposed" | undefined;
  #supposed: SupposedTally | undefined;
  /** Of the supposed call that was examined last. */
  #draws: readonly Draw[] = [];

  constructor(live: LiveTally | "supposed" | undefined) {
    this.#live = live;
  }

  foresee(evidence: Evidence, calls: readonly (readonly [CallCommand, Reading])[]): void {
    const live = this.#live;
    if (typeof live !== "object" || evidence.scope.run.opened.body.imported) return;
    const counted = { ...evidence, tally: live };
    for (const [command, reading] of calls) {
      wasAskedElsewhere(evidence, live, command, reading.keys);
      countCall(counted, command, reading);
    }
    live.requireLoaded();
  }

  /** Completes the facts of a reading with all that depends on the time and on other runs. */
  examine(evidence: Evidence, command: CallCommand, reading: Reading): CallFacts {
    const draws = toDraws(evidence.scope, command.tool, reading.measures);
    // With no draw, each rule fails on the call alone.
    const tally = draws.length > 0 ? this.#tallyFor(evidence) : undefined;
    const facts = countCall(tally ? { ...evidence, tally } : evidence, command, reading);
    this.#draws = tally instanceof SupposedTally ? draws : [];
    const live = this.#live;
    if (typeof live !== "object") return facts;
    if (wasAskedElsewhere(evidence, live, command, reading.keys)) facts.askedElsewhere = true;
    live.requireLoaded();
    if (tally === live) facts.draws = live.seal(evidence.scope.time, draws);
    return facts;
  }

  /** For a call that opens a request. */
  digest(evidence: Evidence, command: CallCommand, { keys }: Reading): string | undefined {
    return typeof this.#live === "object" ? sealDigests(evidence, this.#live, command, keys) : undefined;
  }

  /** For a question about calls that is answered without deciding them. */
  consult<Answer>(evidence: Evidence, ask: (evidence: Evidence) => Answer): Answer {
    const tally = this.#tallyFor(evidence);
    const answer = ask({ ...evidence, tally });
    if (!(tally instanceof SupposedTally)) tally.requireLoaded();
    return answer;
  }

  take(event: Event): void {
    const { type, body, index, time } = event;
    if (typeof this.#live === "object") this.#live.take(event);
    if (type === "call.decided" && goesAhead(body)) this.#supposed?.add(index, time, this.#draws);
    if (type === "call.finished" && body.status === "error") this.#supposed?.fail(body.call);
  }

  /** An imported run happened at another time, and may have been counted then. It is judged by its own calls alone. */
  #tallyFor({ scope }: Evidence): LiveTally | SupposedTally {
    if (this.#live === "supposed" || scope.run.opened.body.imported) {
      this.#supposed ??= new SupposedTally();
      return this.#supposed;
    }
    if (!this.#live) throw new Error("This gate keeps no tallies, so it cannot decide a call that is counted.");
    return this.#live;
  }
}
