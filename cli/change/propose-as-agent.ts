import { requireTree } from "../../flow/governance/state.ts";
import { proposalRequest } from "../../flow/wire/change.ts";
import { propose } from "../../gate-worker/change/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { parsed } from "../../gate-worker/core/index.ts";
import { chooseSystem, consoleKey } from "../../gate-worker/governance/index.ts";

/** Under a key that runs the system, so every rule for an agent's proposal holds. */
export async function proposeAsAgent(
  services: Services,
  named: string | undefined,
  request: { readonly base?: number },
) {
  const { governance } = services.gate;
  const system = chooseSystem(governance, named);
  const proposing = parsed(
    proposalRequest,
    { ...request, base: request.base ?? requireTree(governance, system).index },
    "The proposal",
  );
  const { id } = await consoleKey(services, `Proposer for ${system}`, ["propose", `gate:${system}`]);
  return propose(services, id, { ...proposing, system });
}
