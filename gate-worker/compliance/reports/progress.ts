import type { Services } from "../../core/services.ts";

export interface Progress {
  readonly stage: "Checking the log" | "Counting events" | "Laying out the document";
  readonly done: number;
  readonly total: number;
}

/** Next bundles its own copy of this module, so the progress reaches its pages on the services themselves. */
const PROGRESS = Symbol.for("flowledger.report-progress");

/** By report, for the one that this process is making. */
export function progressOf(services: Services & { [PROGRESS]?: Map<number, Progress> }): Map<number, Progress> {
  services[PROGRESS] ??= new Map();
  return services[PROGRESS];
}
