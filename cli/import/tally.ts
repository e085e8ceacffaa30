import { counted, printable } from "../../flow/wording.ts";
import type { Outcome } from "./import-files.ts";

const TOOLS_LISTED = 10;

/** What an import came to. */
export class Tally {
  faults = 0;
  #runs = 0;
  #known = 0;
  #calls = 0;
  readonly #blocked = new Map<string, number>();

  add(outcome: Outcome): void {
    if ("fault" in outcome) {
      this.faults++;
      return;
    }
    this.#runs++;
    if (!outcome.added) this.#known++;
    this.#calls += outcome.calls.length;
    for (const { tool, verdict } of outcome.calls) {
      if (verdict === "block") this.#blocked.set(tool, (this.#blocked.get(tool) ?? 0) + 1);
    }
  }

  summary(system: string): string[] {
    const byTool = [...this.#blocked].sort(([, a], [, b]) => b - a);
    const blocked = byTool.reduce((sum, [, count]) => sum + count, 0);
    const known = this.#known > 0 ? `; ${counted(this.#known, "run")} had been imported before` : "";
    const unlisted = byTool.length - TOOLS_LISTED;
    return [
      `Added ${counted(this.#runs - this.#known, "run")} to the system ${system}${known}.`,
      `The policy blocks ${blocked.toLocaleString("en")} of ${counted(this.#calls, "call")}${blocked > 0 ? ":" : "."}`,
      ...byTool
        .slice(0, TOOLS_LISTED)
        .map(([tool, count]) => `${count.toLocaleString("en").padStart(7)}  ${printable(tool)}`),
      ...(unlisted > 0 ? [`${" ".repeat(9)}and calls of ${counted(unlisted, "other tool")}`] : []),
    ];
  }
}
