import type { Logger } from "pino";
import { connectToReplica } from "../../db/server.ts";
import { errorMessage } from "../../flow/wording.ts";
import type { ReplicaOptions } from "../../ledger/replica.ts";

/** The standby that `DATABASE_REPLICA_URL` names, if any. The server starts whether or not it answers. */
export function configuredReplica(logger: Logger): ReplicaOptions | undefined {
  const url = process.env.DATABASE_REPLICA_URL;
  if (!url) return undefined;
  return {
    sql: connectToReplica(url),
    onChange(failure) {
      if (failure === undefined) logger.info("Events are read from the replica, as far as it has come");
      else logger.warn({ cause: errorMessage(failure) }, "The replica cannot be used, so the primary is read instead");
    },
  };
}
