import { listPath, POLICY_PATH } from "../../flow/change/tree.ts";
import { parsePolicy } from "../../flow/policy/parse.ts";
import { counted } from "../../flow/wording.ts";
import { type WhatIf, whatIf } from "../../gate-worker/change/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { checkTreeInTurns, chooseSystem, readTree, requireVersion } from "../../gate-worker/governance/index.ts";
import type { Terminal } from "../terminal.ts";

const verdictOf = (check: string) => (check === "allow" ? check : `block (${check})`);

export function describeWhatIf({ calls, unknown, outdated, flips }: WhatIf): string[] {
  const erased = unknown > 0 ? ` ${counted(unknown, "call")} unknown: content has been erased or lost.` : "";
  const hidden =
    outdated > 0
      ? ` ${counted(outdated, "call")} not compared: the policy and lists in force already give another verdict or reason.`
      : "";
  return [
    `${flips.length} of ${counted(calls, "past call")} would have had another verdict.${erased}${hidden}`,
    ...flips.map(
      ({ call, time, tool, was, becomes }) =>
        `  ${call}\t${time}\t${tool ?? "(undeclared)"}\t${verdictOf(was)} -> ${verdictOf(becomes)}`,
    ),
  ];
}

/** Under the lists that are in force, as far as the new policy still declares them. */
export async function printPolicyDiff(
  services: Services,
  input: { system?: string; json?: boolean; text: string },
  terminal: Terminal,
): Promise<void> {
  const { governance } = services.gate;
  const base = await readTree(services, requireVersion(governance, chooseSystem(governance, input.system)));
  const declared = [...parsePolicy(input.text).sources.values()]
    .filter(({ kind }) => kind === "list")
    .map(({ name }) => listPath(name));
  const files = new Map([...base.files].filter(([path]) => declared.includes(path))).set(POLICY_PATH, input.text);
  const result = await whatIf(services, base, await checkTreeInTurns(services, files), {
    onProgress: (done, total) => terminal.progress("Replaying", done, total),
  });
  const { calls, unknown, outdated, flips } = result;
  for (const line of input.json ? [JSON.stringify({ calls, unknown, outdated, flips })] : describeWhatIf(result))
    terminal.print(line);
}
