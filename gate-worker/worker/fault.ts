import { type Finding, makeFinding } from "./findings/finding.ts";

/** Something wrong with one event, named for the rule of its finding. */
export interface Fault {
  readonly rule: "replay-divergence" | "broken-invariant" | "ledger-damaged" | "other-examiner";
  readonly index: number;
  readonly detail: string;
}

/** The others mean that the log is not what an honest gate writes. */
export const isDivergence = ({ rule }: Fault): boolean => rule !== "other-examiner";

/** One fault for each event and rule, with all that is wrong. */
export function merged(faults: readonly Fault[]): Fault[] {
  const bySubject = new Map<string, Fault>();
  for (const fault of faults) {
    const subject = `${fault.rule} ${fault.index}`;
    const earlier = bySubject.get(subject)?.detail;
    bySubject.set(
      subject,
      earlier && earlier !== fault.detail ? { ...fault, detail: `${earlier} ${fault.detail}` } : fault,
    );
  }
  return [...bySubject.values()];
}

/** An event that is missing lies at the log's `size`, so its finding points at the one before. */
export function findingOfFault(fault: Fault, size: number, system?: string): Finding {
  const { rule, index, detail } = fault;
  const severity = isDivergence(fault) ? "critical" : "warning";
  const events = [Math.min(index, size - 1)];
  return makeFinding(index, { rule, severity, system, events, detail: `Event ${index}: ${detail}` });
}
