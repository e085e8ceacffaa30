import { Counter, type Registry } from "prom-client";
import { assumeEvent } from "../../../flow/events/event.ts";
import { MODES } from "../../../flow/events/scalars.ts";
import type { Services } from "../../core/index.ts";

/** Counts the whole log's events as they come, whichever instance wrote them. */
export function countEvents(registry: Registry, { log }: Services): void {
  const counter = (name: string, help: string, ...labelNames: string[]) =>
    new Counter({ name, help, labelNames, registers: [registry] });
  const events = counter("flowledger_events_total", "Events seen since start.", "type");
  const verdicts = counter("flowledger_verdicts_total", "Verdicts seen since start.", "verdict", "mode");
  const findings = counter("flowledger_findings_total", "Findings seen since start.", "severity");
  // Prometheus sees no increase in a series that begins at 1.
  for (const mode of MODES) for (const verdict of ["allow", "block"]) verdicts.inc({ verdict, mode }, 0);
  for (const severity of ["critical", "warning"]) findings.inc({ severity }, 0);

  log.subscribe((leaves) => {
    const types = new Map<string, number>();
    for (const event of leaves.map(assumeEvent)) {
      types.set(event.type, (types.get(event.type) ?? 0) + 1);
      if (event.type === "call.decided") verdicts.inc({ verdict: event.body.verdict, mode: event.body.mode });
      if (event.type === "finding.raised") findings.inc({ severity: event.body.severity });
    }
    for (const [type, count] of types) events.inc({ type }, count);
  });
}
