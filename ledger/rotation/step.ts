import type { SecretsInUse } from "../log.ts";
import type { Store } from "../store/store.ts";
import type { TableKeys } from "../store/table-keys.ts";

/** One pass over the tables. All of it is fixed at the start, so a later rotation cannot mix with it. */
export interface Pass {
  readonly store: Store;
  readonly inUse: SecretsInUse;
  /** Of the secret in force. */
  readonly keys: TableKeys;
  /** The log's size, which is past every row under an earlier secret. */
  readonly size: number;
  /** Whether what fails its check is given up, and not left for someone to repair. */
  readonly abandonsDamaged: boolean;
}

/** What one short transaction did. */
export interface Step {
  /** How much of its table is behind it, from 0 to 1. */
  readonly share: number;
  /** Rows that it rewrote, or lost to another writer. A pass that met none shows that none is left. */
  readonly met: number;
  /** The events whose rows fail their check under the old secret. */
  readonly damaged: readonly number[];
}
