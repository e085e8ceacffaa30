import type { ControlFact } from "../events/control.ts";
import type { Scope } from "../run/scope.ts";
import {
  type Counter,
  type CountingRule,
  capInUnits,
  type Draw,
  listCountedTools,
  type Measured,
  nameSeries,
  windowStart,
} from "./draws.ts";

/** The calls that went ahead and have not been reported as failed. `after` is a time in milliseconds. */
export interface Tally {
  sum(counter: Counter, after: number): bigint;
  /** The newest one's index. */
  latest(counter: Counter, after: number): number | undefined;
}

export function examineCounted(
  scope: Scope,
  tally: Tally | undefined,
  rule: CountingRule,
  { key, units, uncountable }: Measured,
): ControlFact {
  if (key === undefined || uncountable) return { rule: rule.line, met: false, uncountable };
  const after = windowStart(rule, Date.parse(scope.time));
  const counters = listCountedTools(rule).map((name) => ({ series: nameSeries(scope.system, rule, name), key }));
  if (rule.kind === "limit") {
    const total = counters.reduce((sum, counter) => sum + (tally?.sum(counter, after) ?? 0n), units);
    return { rule: rule.line, met: total <= capInUnits(rule), alone: units > capInUnits(rule) || undefined };
  }
  const calls = counters.flatMap((counter) => tally?.latest(counter, after) ?? []);
  return { rule: rule.line, met: calls.length === 0, earlier: calls.length > 0 ? Math.max(...calls) : undefined };
}

interface Counted {
  readonly call: number;
  readonly time: number;
  readonly units: bigint;
}

/** A tally in memory, for calls that do not really happen: in an example, an import, or under a supposed policy. */
export class SupposedTally implements Tally {
  /** Where runs are taken one after another, the calls from this event on had not been made yet. */
  before = Number.POSITIVE_INFINITY;
  /** Each in the order of the log. */
  readonly #counted = new Map<string, Counted[]>();
  readonly #failed = new Set<number>();

  add(call: number, time: string, draws: readonly Draw[]): void {
    for (const { counter, units } of draws) {
      const calls = this.#counted.get(counter.series + counter.key) ?? [];
      this.#counted.set(counter.series + counter.key, calls);
      calls.splice(calls.findLastIndex((one) => one.call < call) + 1, 0, { call, time: Date.parse(time), units });
    }
  }

  fail(call: number): void {
    this.#failed.add(call);
  }

  sum(counter: Counter, after: number): bigint {
    return this.#list(counter, after).reduce((sum, { units }) => sum + units, 0n);
  }

  latest(counter: Counter, after: number): number | undefined {
    return this.#list(counter, after).at(-1)?.call;
  }

  #list({ series, key }: Counter, after: number): Counted[] {
    const calls = this.#counted.get(series + key) ?? [];
    const inWindow = calls.slice(calls.findLastIndex(({ time }) => time <= after) + 1);
    return inWindow.filter(({ call }) => call < this.before && !this.#failed.has(call));
  }
}
