import type { Decision } from "../../flow/signing/signer.ts";
import { signAs } from "../../gate-worker/approvals/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { type Character, createDemoSigner } from "./cast.ts";
import type { DemoClock } from "./clock.ts";

/** What the demo's scenes play on. Agents reach the gate over HTTP at `url`, as real ones do. */
export interface Stage {
  readonly services: Services;
  readonly clock: DemoClock;
  readonly url: string;
}

export interface Signing {
  readonly by: Character;
  readonly afterMs: number;
  readonly reason: string;
  readonly decision?: Decision;
}

export async function sign(
  { services, clock }: Stage,
  request: number,
  ...signings: readonly Signing[]
): Promise<void> {
  for (const { by, afterMs, reason, decision } of signings) {
    clock.pass(afterMs);
    await signAs(services, createDemoSigner(services, by), { request, reason, decision });
  }
}
