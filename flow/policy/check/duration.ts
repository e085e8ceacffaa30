import type { Problems } from "../problem.ts";
import type { NameSyntax } from "../syntax/tree.ts";

const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };

/** A time such as `4h`, in milliseconds. `fault` says what cannot last that long. */
export function checkDuration(time: NameSyntax, mostDays: number, fault: string, problems: Problems): number {
  const ms = Number.parseInt(time.text, 10) * (UNIT_MS[time.text.slice(-1)] ?? 0);
  if (ms === 0 || ms > mostDays * DAY_MS) problems.add(time, fault, `Write from \`1s\` to \`${mostDays}d\`.`);
  return ms;
}
