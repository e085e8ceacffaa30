import { CONSOLE } from "../../../flow/events/scalars.ts";
import { readDraw } from "../../../flow/examine/draws.ts";
import type { Json } from "../../../flow/json.ts";
import { conform } from "../../../flow/types/conform.ts";
import { toolUnder } from "../../../flow/types/wide.ts";
import { type LimitStanding, type Reader, readLimitStanding } from "../../audit/index.ts";
import type { Services } from "../../core/index.ts";
import type { FrozenCall } from "./frozen-call.ts";

/** By line, for each limit that a signature would override and that can count the call. */
export async function readLimits(
  services: Services,
  reader: Reader,
  run: string,
  { opened, policy, arguments: passed }: FrozenCall,
): Promise<Record<number, LimitStanding>> {
  const declared = policy.tools.get(opened.body.tool);
  const limits: Record<number, LimitStanding> = {};
  if (!declared || passed.some(({ opening }) => !opening)) return limits;
  for (const override of opened.body.overrides ?? []) {
    const rule = policy.rules.get(override.rule);
    if (rule?.kind !== "limit") continue;
    const { key, units, uncountable } = await services.gate.inspect(run, CONSOLE, (scope) => {
      const tool = toolUnder(scope.rules, declared);
      const values = passed.flatMap(({ parameter: { name, type }, opening }): [string, Json][] => {
        const value = opening && conform(tool.parameters.get(name)?.type ?? type, opening.content);
        return value === undefined ? [] : [[name, value]];
      });
      return readDraw(scope, rule, tool, new Map(values));
    });
    if (key !== undefined && !uncountable)
      limits[rule.line] = await readLimitStanding(services, reader, opened.body.system, rule, { key, units });
  }
  return limits;
}
