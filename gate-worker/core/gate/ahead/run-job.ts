import { availableParallelism } from "node:os";
import { Refusal } from "../../../../flow/refusal.ts";
import { findProgram, Threads } from "../../threads/threads.ts";
import type { Job, Supply } from "./job.ts";
import type { Refused } from "./script.ts";

/** One set for the process. */
export const THREADS = new Threads<Job>({
  program: findProgram("examining-thread", import.meta.url),
  count: Math.max(2, Math.min(4, availableParallelism() - 1)),
  patienceMs: 60_000,
});

/** Rejects with the job's own refusal too. */
export async function runJob<Result>(key: string, job: Job, supply?: Supply): Promise<Result> {
  const home = "setting" in job ? job.setting.family : undefined;
  const result = await THREADS.run<Result>(job, { key, home, supply });
  const refusal = (result as Partial<Refused> | undefined)?.refusal;
  if (refusal) throw new Refusal(refusal.code, refusal.message);
  return result;
}

/** Has each thread drop all content, once it has finished its job. */
export const forgetContent = (): void => THREADS.tellAll({ kind: "forget" });
