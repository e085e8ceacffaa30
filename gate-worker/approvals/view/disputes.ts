import type { Lists } from "../../../flow/examine/content.ts";
import type { Json, JsonObject } from "../../../flow/json.ts";
import type { Mismatch } from "../../audit/index.ts";
import { forEachInTurns } from "../../core/index.ts";
import type { FrozenCall } from "./frozen-call.ts";
import { listTrustedSets } from "./trusted-values.ts";

/** A failed relation speaks against a value that says who is paid or written to, however well it is listed elsewhere. */
export interface Dispute {
  readonly argument: string;
  readonly set: string;
  /** The call's values, and those that the closest row has in their place. Absent if no row could be compared. */
  readonly values?: { readonly passed: readonly Json[]; readonly expected: readonly Json[] };
}

export function listDisputes(call: FrozenCall, mismatches: readonly Mismatch[]): Dispute[] {
  const parties = call.arguments
    .flatMap(({ pieces }) => pieces)
    .filter(({ target }) => target.critical || listTrustedSets(call, target).length > 0)
    .map(({ target }) => target.name);
  return mismatches
    .flatMap(({ set, uncompared, suspects, comparisons }): Dispute[] => {
      if (uncompared) return suspects.map((argument) => ({ argument, set }));
      return comparisons
        .filter(({ isMet, isEquality }) => isEquality && !isMet)
        .flatMap(({ passed, cells }) =>
          passed.map(({ name, values }) => ({
            argument: name,
            set,
            values: { passed: values, expected: cells.flatMap((cell) => cell.values) },
          })),
        );
    })
    .filter(({ argument }) => parties.includes(argument));
}

/** The rows, in any list, of whom the call should have named. Neither the call nor its source has a say in them. */
export async function findExpectedRows(lists: Lists, disputes: readonly Dispute[]): Promise<JsonObject[]> {
  const expected = new Set(disputes.flatMap(({ values }) => values?.expected ?? []));
  const found: JsonObject[] = [];
  for (const rows of lists.values()) {
    await forEachInTurns(rows, (row) => {
      if (Object.values(row).some((cell) => cell !== undefined && expected.has(cell))) found.push(row);
    });
  }
  return found;
}
