import type { Figures } from "../../../evidence/report/figures/fold.ts";
import type { ReportScope } from "../../../evidence/report/figures/section.ts";
import type { Making } from "../../../evidence/report/report.ts";
import { cite } from "../../../evidence/report/text/wording.ts";
import { describeGap, describeLostContent } from "../../../flow/explain/recovery.ts";
import { complianceView } from "../../../flow/governance/compliance.ts";
import { recoveriesView } from "../../../flow/governance/recovery.ts";
import type { Governance } from "../../../flow/governance/state.ts";

/** Content is mostly erased after the period that it is from, where the period's own events cannot show it. */
export function erasedSince(governance: Governance, system: string, { extent: { first, last } }: Figures): string[] {
  if (first === null || last === null) return [];
  const { erasures } = complianceView(governance);
  const later = erasures.filter(
    ({ index, body }) =>
      index > last && body.erased.some((part) => part.system === system && part.first <= last && part.last >= first),
  );
  const purge = governance.routine.purges.get(system);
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

/** A recovery comes after what it lost, so it too may lie outside the period that it bears on. */
export function recoveriesIn(
  governance: Governance,
  { from, until }: ReportScope,
  { extent }: Figures,
): Making["recoveries"] {
  const { first, last } = extent;
  return recoveriesView(governance).flatMap(({ recovered }) => {
    const { index, time, body } = recovered;
    const hasGap =
      !!body.successor && (from === null || from <= time) && (until === null || body.successor.after < until);
    const hasLostContent = first !== null && last !== null && body.restored <= last && first < index;
    const text = [hasGap && describeGap(recovered), hasLostContent && describeLostContent(recovered)]
      .filter(Boolean)
      .join(" ");
    return text === "" ? [] : { event: index, hasGap, text };
  });
}
