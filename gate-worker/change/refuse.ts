import type { Objection } from "../../flow/change/proposal-gate.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";

export interface Refused extends Objection {
  readonly system: string;
  readonly by: "gate" | "applier";
  readonly diff: string;
}

/** Records a refusal, and then throws it with the name of its rule first. */
export async function refuse(
  { gate }: Services,
  actor: string,
  { system, rule, by, detail, diff }: Refused,
): Promise<never> {
  const { index } = await gate.record((recorder) =>
    recorder.append("change.refused", actor, {
      system,
      rule,
      by,
      detail: recorder.commit(detail.toWellFormed()),
      diff: recorder.commit(diff),
    }),
  );
  throw new Refusal("forbidden", `${rule}: ${detail}. The refusal is event ${index}.`);
}
