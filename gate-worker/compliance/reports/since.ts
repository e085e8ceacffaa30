import type { Figures } from "../../../evidence/report/figures/fold.ts";
import { cite } from "../../../evidence/report/text/wording.ts";
import { complianceOf } from "../../../flow/governance/compliance.ts";
import type { Governance } from "../../../flow/governance/state.ts";

/** Content is mostly erased after the period that it is from, where the period's own events cannot show it. */
export function erasedSince(governance: Governance, system: string, { extent: { first, last } }: Figures): string[] {
  if (first === null || last === null) return [];
  const { erasures, purges } = complianceOf(governance);
  const later = erasures.filter(
    ({ index, body }) =>
      index > last && body.erased.some((part) => part.system === system && part.first <= last && part.last >= first),
  );
  const purge = purges.get(system);
  const notes: string[] = [];
  if (later.length > 0) {
    notes.push(
      `After the period, content from in or around it was erased${cite(later.map(({ index }) => ({ event: index })))}.`,
    );
  }
  if (purge && purge.index > last && purge.body.through > first) {
    notes.push(
      `After the period, the purge reached the content from before ${purge.body.before.slice(0, 10)} (event ${purge.index}).`,
    );
  }
  return notes;
}
