import type { Logger } from "pino";
import type { Database } from "../../db/database.ts";
import type { Keys } from "../../ledger/keys.ts";
import type { Log } from "../../ledger/log.ts";
import type { Gate } from "./gate/gate.ts";
import type { Pseudonyms } from "./pseudonyms.ts";
import type { Tallies } from "./tallies/tallies.ts";

/** The live parts of one deployment. Routes, pages, commands and jobs all start from these. */
export interface Services {
  /** The data folder. */
  readonly folder: string;
  readonly database: Database;
  readonly keys: Keys;
  readonly log: Log;
  readonly gate: Gate;
  readonly tallies: Tallies;
  readonly pseudonyms: Pseudonyms;
  /** The origin of every link and of every passkey, without a final slash. */
  readonly publicUrl: string;
  /** In milliseconds. Only the demo and tests set another than the system's. */
  readonly clock: () => number;
  readonly logger: Logger;
  /** Everything in this ledger is fiction. */
  readonly isDemo: boolean;
  /** In the background process: whether the gate's process, on the same cores, has more than it can do at once. */
  readonly isGateBusy: () => boolean;
}

let live: Services | undefined;

export function provideServices(services: Services): void {
  live = services;
}

/** For pages and their actions, which Next calls and so cannot be handed the services. */
export function liveServices(): Services {
  if (!live) throw new Error("The explorer runs only inside `flowledger serve`.");
  return live;
}
