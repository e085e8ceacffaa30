import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { CHECKS } from "../../../flow/events/streams.ts";
import { recoveriesView } from "../../../flow/governance/recovery.ts";
import type { Services } from "../../core/index.ts";

export type CheckResult = Event<"log.checked">;

/** Only checks that ran at the same time can end out of their order, and there are never this many. */
const LOOK_BACK = 16;

/** What the log itself says about checks of it. */
export interface CheckResults {
  /** The last full check that passed, unless damage was found or the log was recovered after it began. */
  readonly passed: CheckResult | undefined;
  /** The last check that found damage, unless a full check that began after it has passed. */
  readonly failed: CheckResult | undefined;
  /** The event of the last recovery. It replaced the tables, so earlier checks say nothing of them. */
  readonly recovered: number | undefined;
  /** The index of the newest of all such events, or -1. */
  readonly newest: number;
}

export async function readCheckResults({ log, gate }: Services): Promise<CheckResults> {
  const results = (await log.streamTail(CHECKS, LOOK_BACK))
    .map(assumeEvent)
    .filter((event) => event.type === "log.checked");
  const recovered = recoveriesView(gate.governance).at(-1)?.recovered.index;
  const failure = results.findLast(({ body }) => body.damage !== null);
  const [passed] = results
    .filter(({ body }) => body.damage === null && body.size > (failure?.index ?? -1))
    .sort((one, other) => other.body.size - one.body.size);
  return {
    passed: passed && passed.body.size > (recovered ?? -1) ? passed : undefined,
    failed: passed ? undefined : failure,
    recovered,
    newest: Math.max(results.at(-1)?.index ?? -1, recovered ?? -1),
  };
}
