import { requireTree } from "../../flow/governance/state.ts";
import { proposalRequest } from "../../flow/wire/change.ts";
import { propose, proposeRows } from "../../gate-worker/change/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { parsed } from "../../gate-worker/core/index.ts";
import { chooseSystem, consoleKey } from "../../gate-worker/governance/index.ts";
import { readListBytes } from "./tree-folder.ts";

const findProposer = async (services: Services, system: string): Promise<string> =>
  (await consoleKey(services, `Proposer for ${system}`, ["propose", `gate:${system}`])).id;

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
  // Whoever can run the command can read the lists.
  return propose(services, await findProposer(services, system), { ...proposing, system }, new Set());
}

export async function proposeFileAsAgent(
  services: Services,
  named: string | undefined,
  { list, file, summary }: { readonly list: string; readonly file: string; readonly summary?: string | undefined },
) {
  const system = chooseSystem(services.gate.governance, named);
  const rows = { system, list, summary: parsed(proposalRequest.shape.summary, summary, "The summary") };
  return proposeRows(services, await findProposer(services, system), rows, readListBytes(file));
}
