import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import type { RuleUse } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";
import { select } from "./selection.ts";

const DIGEST_SHOWN = 12;

/** For each rule of one version of a system's policy, the calls that it let through or stopped. */
export async function ruleUses(services: Services, reader: Reader, system: string, policy: string): Promise<RuleUse[]> {
  const inquiry = await inquire(services, reader);
  const { systems, policies } = services.gate.governance;
  if (!systems.get(system)?.trees.some(({ body }) => body.policy === policy)) {
    throw new Refusal("not-found", "This system has never had that policy.");
  }
  const query = `system:${system} policy:${policy.slice(0, DIGEST_SHOWN)}`;
  const { scope, rows } = await select(inquiry, "calls", { query });
  const { index } = scope;
  const [allowed, blocked] = [rows.and(index.term("verdict", "allow")), rows.and(index.term("verdict", "block"))];
  return [...policies.policy(policy).rules.values()].map(({ line, text }) => {
    const calls = index.term("rule", String(line));
    return {
      line,
      text,
      allowed: calls.countIn(allowed),
      blocked: calls.countIn(blocked),
      query: `${query} rule:${line}`,
    };
  });
}
