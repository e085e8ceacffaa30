import { complianceView } from "./compliance.ts";
import type { Governance } from "./state.ts";

/** Null where content is never purged. What belongs to no system is kept as long as any system's content is. */
export function retentionInMonths(governance: Governance, system: string | null): number | null {
  const { profiles } = complianceView(governance);
  const systems = system === null ? [...governance.systems.keys()] : [system];
  const set = systems.flatMap((name) => profiles.get(name)?.body.retentionMonths ?? []);
  return set.length > 0 && set.length === systems.length ? Math.max(...set) : null;
}

/**
 * Content from before this instant has been kept for that many calendar months. It is the start of a day in UTC, one day
 * early, so that it holds in every time zone. Where the earlier month is too short for the day, its last day counts.
 */
export function purgeBefore(now: string, months: number): string {
  const today = new Date(now);
  const [year, month] = [today.getUTCFullYear(), today.getUTCMonth() - months];
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return new Date(Date.UTC(year, month, Math.min(today.getUTCDate(), lastDay) - 1)).toISOString();
}
