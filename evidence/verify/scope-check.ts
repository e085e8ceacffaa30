import type { Event } from "../../flow/events/event.ts";
import { GOVERNANCE, ROUTINE, rootRunId, runOfStream } from "../../flow/events/streams.ts";
import { type CaseScope, manifestSpan, type Period, type Scope } from "../pack/manifest.ts";

const members = new WeakMap<CaseScope, ReadonlySet<string | number>>();

function isOfCase(scope: CaseScope, { index, stream }: Event): boolean {
  const named = members.get(scope) ?? new Set([scope.case, ...scope.runs, ...scope.events]);
  members.set(scope, named);
  const run = runOfStream(stream);
  return named.has(run === undefined ? index : rootRunId(run)) || (stream === GOVERNANCE && index > scope.case);
}

/** Whether the pack is evidence of this event, or only holds it to prove others. */
export function isInScope(scope: Scope, event: Event): boolean {
  const { index, stream } = event;
  if (scope.kind === "case") return isOfCase(scope, event);
  if (scope.kind === "period") return scope.first <= index && index < scope.end;
  return rootRunId(runOfStream(stream) ?? "") === rootRunId(scope.run);
}

/** Checks that a pack holds all that its manifest says it is evidence of, and nothing that does not belong. */
export class ScopeCheck {
  readonly #scope: Scope;
  readonly #forked = new Set<string>();
  #next = 0;
  #inScope = 0;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  faultOf(event: Event): string | undefined {
    const scope = this.#scope;
    const previous = this.#next - 1;
    this.#next = event.index + 1;
    if (isInScope(scope, event)) this.#inScope += 1;
    if (previous < 0 && event.type !== "log.started") return "the log's first event does not come before it";
    if (scope.kind === "period") return faultInPeriod(scope, event, previous);
    if (event.type === "run.forked") this.#forked.add(event.body.child);
    if (event.type === "run.opened") this.#forked.delete(runOfStream(event.stream) ?? "");
    return event.stream === GOVERNANCE || isInScope(scope, event) ? undefined : `it is not part of the ${scope.kind}`;
  }

  /** What is missing after the last event. */
  faultAtEnd(): string | undefined {
    const scope = this.#scope;
    if (scope.kind === "case") {
      const [absent] = this.#forked;
      if (absent) return `run ${absent} is not in the pack`;
      return this.#next === scope.end ? undefined : `it does not end with event ${scope.end - 1}`;
    }
    if (scope.kind === "run") {
      const [absent] = this.#inScope === 0 ? [scope.run] : this.#forked;
      return absent && `run ${absent} is not in the pack`;
    }
    if (scope.first > scope.end || (scope.from === null && scope.first > 0))
      return "the period's ends are not in order";
    return this.#next === manifestSpan(scope).to ? undefined : `the period's events from ${this.#next} on are missing`;
  }
}

function faultInPeriod(period: Period, { index, time, stream }: Event, previous: number): string | undefined {
  const span = manifestSpan(period);
  if (index < span.from)
    return stream === GOVERNANCE || stream === ROUTINE || runOfStream(stream)
      ? undefined
      : "the period does not need it";
  if (index >= span.to) return "it is past the end of the period";
  if (index > span.from && previous !== index - 1) return `event ${index - 1} is missing before it`;
  const isBefore = period.from !== null && time < period.from;
  const isAfter = period.until !== null && time >= period.until;
  if (index < period.first) return isBefore ? undefined : "it is within the period, which is cut short at its start";
  if (index >= period.end) return isAfter ? undefined : "it is within the period, which is cut short at its end";
  return isBefore || isAfter ? "it is outside the period" : undefined;
}
