export const GOVERNANCE = "governance";
export const ROUTINE = "routine";
export const OPERATIONS = "operations";
/** The results of checks have a stream of their own, so that the newest is found at once and cannot be hidden. */
export const CHECKS = `${OPERATIONS}/checks`;

const RUN_PREFIX = "run/";

export const runStream = (run: string): string => RUN_PREFIX + run;

/** `id` is a pseudonym: a reporter's own name for its stream is content. */
export const reporterStream = (id: string): string => `reporter/${id}`;

export function runOfStream(stream: string): string | undefined {
  return stream.startsWith(RUN_PREFIX) ? stream.slice(RUN_PREFIX.length) : undefined;
}

export function rootRunId(run: string): string {
  const dot = run.indexOf(".");
  return dot < 0 ? run : run.slice(0, dot);
}
