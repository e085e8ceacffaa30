import type { Section } from "./section.ts";

export interface Finding {
  readonly event: number;
  readonly time: string;
  readonly rule: string;
  readonly severity: "critical" | "warning";
  readonly detail: string;
  /** Whom it is about. */
  readonly principal: string | null;
  /** It is about the deployment as a whole, and not this system alone. */
  readonly general: boolean;
  /** Within the period. */
  acknowledged: { readonly event: number; readonly by: string } | null;
}

export function findingsSection(): Section<readonly Finding[]> {
  const findings = new Map<number, Finding>();
  return {
    hear({ event, inPeriod, isOwn }) {
      if (!inPeriod) return;
      if (event.type === "finding.raised" && (isOwn || event.body.system === undefined)) {
        const { rule, severity, detail, principal = null } = event.body;
        const raised = { event: event.index, time: event.time, rule, severity, detail, principal };
        findings.set(event.index, { ...raised, general: !isOwn, acknowledged: null });
      }
      const finding = event.type === "finding.acknowledged" && findings.get(event.body.finding);
      if (finding) finding.acknowledged ??= { event: event.index, by: event.actor };
    },
    figures: () => [...findings.values()],
  };
}
