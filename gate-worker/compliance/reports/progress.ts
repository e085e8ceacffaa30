import { kept } from "../../core/index.ts";

export interface Progress {
  readonly stage: "Checking the log" | "Counting events" | "Laying out the document";
  readonly done: number;
  readonly total: number;
}

export interface Watch {
  readonly signal?: AbortSignal | undefined;
  progress(progress: Progress): void;
}

/** By report, for the one that this process is making. */
export const reportProgress = kept(() => new Map<number, Progress>());
