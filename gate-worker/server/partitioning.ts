import { keepPartitions } from "../../db/partitions.ts";
import type { Feature } from "../core/index.ts";
import { periodically } from "../core/index.ts";

/** A partition is made eight million events ahead of need, which the fastest import takes minutes to write. */
const PAUSE_MS = 10_000;
const NAME = "Adding partitions";

/** In the gate's process, since the gate must go on for as long as the background process is down. */
export const partitioning: Feature = {
  async start({ database, log, logger }) {
    const keep = () => keepPartitions(database.sql, log.head.size);
    await keep().catch((error) => logger.error({ err: error }, `${NAME} failed`));
    return periodically(NAME, PAUSE_MS, logger, keep);
  },
};
