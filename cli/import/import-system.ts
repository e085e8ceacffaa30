import { POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { requireTree } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { PolicyFile } from "../../gate-worker/agents/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { chooseSystem, createSystem } from "../../gate-worker/governance/index.ts";

export interface Destination {
  readonly system?: string | undefined;
  readonly policy?: PolicyFile | undefined;
}

const LONGEST_SYSTEM_NAME = 63;

function systemNameOf({ name }: PolicyFile): string {
  const words = name.toLowerCase().match(/[a-z\d][a-z\d_-]*/g) ?? ["imported"];
  return words.join("-").slice(0, LONGEST_SYSTEM_NAME);
}

/** The system to import into, made if it is new. An import never changes the policy of one that exists. */
export async function systemToImportInto(services: Services, { system, policy }: Destination): Promise<string> {
  const { governance } = services.gate;
  if (!policy) return chooseSystem(governance, system);
  const name = system ?? systemNameOf(policy);
  if (!governance.systems.has(name)) {
    await createSystem(services, CONSOLE, { name, mode: "observe", files: new Map([[POLICY_PATH, policy.text]]) });
  } else if (governance.policies.text(requireTree(governance, name).body.policy) !== policy.text) {
    throw new Refusal(
      "conflict",
      `The system ${name} runs under another policy. Add --system with a new name, or write --system ${name} without --policy.`,
    );
  }
  return name;
}
