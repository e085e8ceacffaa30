import { Bitmap } from "../../../worker/index.ts";
import type { Term } from "../language/syntax.ts";
import type { Scope } from "../scope.ts";
import type { ContentField, Judgement } from "./field.ts";

type Test = Pick<Term, "values" | "negated">;

function listTests(field: ContentField, terms: readonly Term[]): readonly Test[] {
  if (field.isRange) return terms;
  return [false, true]
    .map((negated) => ({ negated, values: terms.flatMap((term) => (term.negated === negated ? term.values : [])) }))
    .filter(({ values }) => values.length > 0);
}

/** Applies the terms on content. A row is unjudged if no term rules it out and one cannot tell, negated or not. */
export async function judgeContent(
  scope: Scope,
  fields: ReadonlyMap<string, ContentField> | undefined,
  terms: readonly Term[],
  rows: Bitmap,
): Promise<Judgement> {
  let [possible, hidden, erased] = [rows, new Bitmap(), new Bitmap()];
  for (const [name, field] of fields ?? []) {
    const own = terms.filter((term) => term.field === name);
    for (const { values, negated } of listTests(field, own)) {
      const judged = await field.judge(scope, possible, values);
      possible = negated
        ? possible.without(judged.matching)
        : Bitmap.union([judged.matching, judged.hidden, judged.erased]);
      [hidden, erased] = [hidden.or(judged.hidden).and(possible), erased.or(judged.erased).and(possible)];
    }
  }
  if (possible === rows) return { matching: rows, hidden, erased };
  return { matching: possible.without(hidden).without(erased), hidden, erased: erased.without(hidden) };
}
