import type { Body } from "../../../flow/events/event.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { isLedgerError } from "../../../ledger/format/error.ts";
import type { Damage } from "../../../ledger/verify/damage.ts";
import type { Services } from "../../core/index.ts";
import { makeFinding, raiseFinding } from "../../worker/index.ts";
import { type CheckResult, readCheckResults } from "./results.ts";

const LONGEST_DAMAGE = 512;

export type Start = Pick<Body<"log.checked">, "began" | "size">;

/** The checkpoint's message names a path of the host, which does not belong in a leaf. */
const describe = ({ cause, message }: Damage): string =>
  cause === "checkpoint" ? "The saved checkpoint is damaged." : message.slice(0, LONGEST_DAMAGE);

/** The subject is the worker's too, so an event that both notice gets one finding, and another only after a repair. */
export async function raiseDamage(services: Services, damage: Damage, passed?: CheckResult): Promise<void> {
  const { index } = damage;
  const detail = describe(damage);
  const events = index !== undefined && index >= 0 && index < services.log.head.size ? [index] : [];
  const raise = (subject: string | number) =>
    raiseFinding(services, makeFinding(subject, { rule: "ledger-damaged", severity: "critical", events, detail }));
  const raised = await raise(index ?? detail);
  if (passed && raised < passed.body.size) await raise(`${index ?? detail} after ${passed.index}`);
}

/** The finding comes first. If a crash parts the two, the check is still due, and raises nothing twice. */
export async function recordCheck(services: Services, { began, size }: Start, damage?: Damage): Promise<CheckResult> {
  try {
    if (damage) await raiseDamage(services, damage, (await readCheckResults(services)).passed);
  } catch (error) {
    // Raising reads rows that can be damaged too, and that must not leave an earlier pass standing.
    if (!isLedgerError(error, "tampered")) throw error;
    services.logger.error({ err: error }, "The finding of damage to the log could not be raised");
  }
  const body = { began, size, damage: damage ? describe(damage) : null };
  return services.gate.record(({ append }) => append("log.checked", CONSOLE, body));
}
