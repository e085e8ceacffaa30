import type { Services } from "../../core/index.ts";
import { deliverDue } from "./deliver.ts";
import { readEndpoint } from "./endpoint.ts";
import { enqueueNotices } from "./enqueue.ts";

/** Queues what is new in the ledger and sends all that is due. Without an endpoint it does nothing. */
export async function notify(services: Services, stopping?: AbortSignal): Promise<void> {
  while (!stopping?.aborted) {
    // Read for each round, so that a backlog does not keep going to an address that was just replaced.
    const endpoint = await readEndpoint(services);
    if (!endpoint) return;
    await enqueueNotices(services, endpoint);
    if ((await deliverDue(services, endpoint, stopping)) === 0) return;
  }
}
