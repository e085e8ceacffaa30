import type { Files } from "../../flow/change/tree.ts";
import type { Mode } from "../../flow/events/scalars.ts";
import { type Governance, requireSystem } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { checkTreeInTurns } from "./tree/check-tree.ts";
import { putTree } from "./tree/put-tree.ts";

export async function createSystem(
  services: Services,
  actor: string,
  system: { name: string; mode: Mode; files: Files },
) {
  const checked = await checkTreeInTurns(services, system.files);
  return services.gate.record((recorder) => {
    recorder.append("system.created", actor, { system: system.name, mode: system.mode });
    return putTree(recorder, actor, system.name, checked);
  });
}

export function setMode({ gate }: Services, actor: string, change: { system: string; mode: Mode; reason: string }) {
  const { system, mode } = change;
  const reason = change.reason.trim();
  return gate.record((recorder) => {
    if (reason === "") throw new Refusal("invalid", "A change of mode needs a reason.");
    const from = requireSystem(recorder.governance, system).mode;
    return recorder.append("mode.set", actor, { system, from, mode, reason: recorder.commit(reason) });
  });
}

/** The system that was named, or the only one that there is. */
export function chooseSystem(governance: Governance, name: string | undefined): string {
  if (name !== undefined) return requireSystem(governance, name).name;
  const names = [...governance.systems.keys()];
  if (names.length > 1) throw new Refusal("invalid", `Name a system: ${names.join(", ")}.`);
  if (names[0] === undefined) throw new Refusal("invalid", "There is no system yet.");
  return names[0];
}
