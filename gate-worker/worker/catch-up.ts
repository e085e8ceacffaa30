import type { Services } from "../core/index.ts";
import { addUpPeriods } from "./payments/sums.ts";
import { runningWorker } from "./worker.ts";

/** Writes the projections up to a size of the log, here and now. It records no finding: those wait for the worker. */
export async function project(services: Services, size: number, onProgress?: (done: number) => void): Promise<void> {
  for (let done = -1; done < size; onProgress?.(Math.min(done, size)))
    done = await runningWorker(services).step(() => true);
}

/** Does the worker's job up to the head, findings included. It is safe beside a worker that is running. */
export async function catchUp(services: Services): Promise<void> {
  await project(services, (await services.log.refresh()).size);
  await runningWorker(services).raiseFindings();
  await project(services, services.log.head.size);
  await addUpPeriods(services);
}
