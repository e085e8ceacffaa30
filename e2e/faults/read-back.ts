import type { Services } from "../../gate-worker/core/services.ts";
import { Review } from "../../gate-worker/worker/review.ts";
import { replayStatus } from "../../gate-worker/worker/status.ts";
import type { History } from "./history.ts";
import { until } from "./patience.ts";

/** Reads what a round has left in the database, and replays it on from where the round before ended. */
export async function startReadingBack(services: Services) {
  const { log, database } = services;
  const review = await Review.resume(log, 0);

  async function replays(): Promise<History["replays"]> {
    const { size } = await until("the log", () => log.refresh());
    const worker = await until(`the worker to reach event ${size}`, async () => {
      const status = await replayStatus(services);
      return status.events >= size && status;
    });
    let divergences = 0;
    while (review.size < worker.events) divergences += (await review.advance(worker.events)).length;
    return [worker, { stateDigest: review.digest, divergences }];
  }

  async function contentsOf(leaves: readonly string[]): Promise<History["contents"]> {
    const reported = leaves.map((leaf) => JSON.parse(leaf)).filter(({ type }) => type === "reported");
    const openings = await log.content(reported.map(({ index, body }) => ({ at: index, commitment: body.content })));
    return new Map(reported.map(({ index, body }) => [index, openings.get(body.content)?.content]));
  }

  return async (from: number): Promise<Omit<History, "acknowledgements" | "checkpoints">> => {
    const replayed = await replays();
    const [{ size, leaves }] = await database.sql`
      select count(*)::int as size, array(select leaf from events where index >= ${from} order by index) as leaves
      from events`;
    return { size, leaves, contents: await contentsOf(leaves), replays: replayed };
  };
}
