import type { Dice } from "./dice.ts";
import type { Monitor } from "./monitor.ts";
import type { Stage } from "./stage.ts";
import type { Traffic } from "./traffic.ts";

export interface Round extends Stage {
  readonly dice: Dice;
  readonly traffic: Traffic;
  readonly monitor: Monitor;
  /** Call it at the moment of the fault. It notes what is in flight, and has the clients press on. */
  strike(): void;
  /** Adds to a figure that shows what the fault hit. */
  count(what: string, amount?: number): void;
}

/** Strikes, and then does only what a supervisor or the database's operator would. The product gets no help. */
export type Fault = (round: Round) => Promise<void>;
