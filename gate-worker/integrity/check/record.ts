import type { Body } from "../../../flow/events/event.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import type { Damage } from "../../../ledger/verify/damage.ts";
import type { Services } from "../../core/index.ts";
import { makeFinding, raiseFinding } from "../../worker/index.ts";
import type { CheckResult } from "./results.ts";

const LONGEST_DAMAGE = 512;

export type Start = Pick<Body<"log.checked">, "began" | "size">;

/** The checkpoint's message names a path of the host, which does not belong in a leaf. */
const describe = ({ cause, message }: Damage): string =>
  cause === "checkpoint" ? "The saved checkpoint is damaged." : message.slice(0, LONGEST_DAMAGE);

/** The subject is the worker's too, so an event that both notice gets one finding. */
export function raiseDamage(services: Services, damage: Damage): Promise<number> {
  const { index } = damage;
  const detail = describe(damage);
  const events = index !== undefined && index >= 0 && index < services.log.head.size ? [index] : [];
  const finding = makeFinding(index ?? detail, { rule: "ledger-damaged", severity: "critical", events, detail });
  return raiseFinding(services, finding);
}

/** The finding comes first. If a crash parts the two, the check is still due, and raises nothing twice. */
export async function recordCheck(services: Services, { began, size }: Start, damage?: Damage): Promise<CheckResult> {
  if (damage) await raiseDamage(services, damage);
  const body = { began, size, damage: damage ? describe(damage) : null };
  return services.gate.record(({ append }) => append("log.checked", CONSOLE, body));
}
