import type { Resident } from "./door.ts";

export interface Variable {
  readonly handle: string;
  /** From the plan's text or the host's, never from the content. */
  readonly type: string;
}

export interface PastTurn {
  readonly prompt: string;
  readonly plan: string;
  readonly hasFailed: boolean;
}

/** What lasts between a planner's turns. It holds handles, and the content stays at the gate. */
export class Kernel implements Resident {
  readonly variables = new Map<string, Variable>();
  readonly turns: PastTurn[] = [];

  get bytes(): number {
    return Buffer.byteLength(JSON.stringify([[...this.variables], this.turns]));
  }

  close(): void {
    this.variables.clear();
    this.turns.length = 0;
  }
}
