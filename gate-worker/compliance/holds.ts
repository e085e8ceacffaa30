import { type PeriodInput, parsePeriod } from "../../evidence/pack/period.ts";
import { complianceView, type Hold } from "../../flow/governance/compliance.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { chooseSystem } from "../governance/index.ts";
import { parseReason } from "./reason.ts";
import { findRoot } from "./runs.ts";

export interface HoldRequest extends PeriodInput {
  readonly system?: string | undefined;
  readonly run?: string | undefined;
  readonly reason: string;
}

async function scopeOf({ gate, log }: Services, request: HoldRequest) {
  if (!request.run) return { system: chooseSystem(gate.governance, request.system), ...parsePeriod(request) };
  if (request.from || request.to) throw new Refusal("invalid", "A hold is on a period or on a run, and not on both.");
  const { run, opened } = await findRoot(log, request.run);
  return { system: opened.body.system, run, from: null, until: null };
}

export async function placeHold(services: Services, actor: string, request: HoldRequest) {
  const reason = parseReason(request.reason);
  const scope = await scopeOf(services, request);
  return services.gate.record((recorder) =>
    recorder.append("hold.placed", actor, { ...scope, reason: recorder.commit(reason) }),
  );
}

export async function releaseHold({ gate }: Services, actor: string, hold: number, typed: string) {
  const reason = parseReason(typed);
  return gate.record((recorder) => recorder.append("hold.released", actor, { hold, reason: recorder.commit(reason) }));
}

/** Newest first. A reason is absent once it is erased. */
export async function listHolds({ gate, log }: Services): Promise<(Hold & { reason: string | undefined })[]> {
  const holds = [...complianceView(gate.governance).holds.values()].reverse();
  const reasons = await log.content(holds.map(({ placed }) => ({ at: placed.index, commitment: placed.body.reason })));
  return holds.map((hold) => ({
    ...hold,
    reason: reasons.get(hold.placed.body.reason)?.content as string | undefined,
  }));
}
