import type { Leaf } from "./leaf.ts";

/** Which version of the rules the log says is in force where. */
export class Versions {
  readonly #adopted: { readonly index: number; readonly version: number }[] = [];

  at(index: number): number {
    return this.#adopted.findLast((adoption) => adoption.index < index)?.version ?? 1;
  }

  /** Takes in any leaf that is not a run's, and says what is wrong with it. */
  take({ type, stream, index, body }: Leaf): string | undefined {
    if (stream !== "governance") return undefined;
    if (type === "log.started" && this.#adopted.length === 0) this.#adopted.push({ index, version: body?.rules ?? 1 });
    if (type !== "rules.adopted") return undefined;
    const version = body?.version ?? 0;
    if (version <= this.at(index)) return "It adopts rules that are no later than those in force.";
    this.#adopted.push({ index, version });
    return undefined;
  }
}
