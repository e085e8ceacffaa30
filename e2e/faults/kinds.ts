import {
  cutCommit,
  fillDatabaseDisk,
  fillDataFolder,
  killPostgres,
  promote,
  promoteBehind,
} from "./database-faults.ts";
import type { Fault } from "./fault.ts";
import { killMigratingPostgres, killMigratingServer } from "./migration-faults.ts";
import { killChild, killInstance, killWorker, setClockBack, terminate } from "./process-faults.ts";

export const FAULTS = {
  "kill-instance": killInstance,
  "kill-child": killChild,
  "kill-worker": killWorker,
  "kill-postgres": killPostgres,
  "kill-migrating-server": killMigratingServer,
  "kill-migrating-postgres": killMigratingPostgres,
  "cut-before-commit": cutCommit("before"),
  "cut-after-commit": cutCommit("after"),
  "cut-late-commit": cutCommit("late"),
  promote,
  "promote-behind": promoteBehind,
  "full-database": fillDatabaseDisk,
  "full-folder": fillDataFolder,
  "clock-back": setClockBack,
  sigterm: terminate,
} satisfies Record<string, Fault>;

export type Kind = keyof typeof FAULTS;

export const KINDS = Object.keys(FAULTS) as Kind[];

export const needsMount = (kind: Kind): boolean => kind.startsWith("full-");

/** These know a worker by its port, or go from one server to the next, and a pooler hides both. */
export const needsDirect = (kind: Kind): boolean => /^(kill-child|kill-worker|promote)/.test(kind);
