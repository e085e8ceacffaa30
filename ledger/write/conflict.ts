/** Thrown when a batch certainly did not commit, and its writes can be decided again. */
export class Conflict extends Error {
  /** The head had moved, a stream that was taken to be new was not, or one write is at fault and has been marked. */
  readonly over: "head" | "stream" | "write";

  constructor(over: Conflict["over"] = "head") {
    super(`The batch met a conflict over a ${over}.`);
    this.over = over;
  }
}
