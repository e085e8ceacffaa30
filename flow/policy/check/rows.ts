import { isUntrusted } from "../../label.ts";
import type { ValueType } from "../../types/value-type.ts";
import type { Field, OriginName } from "../policy.ts";
import { didYouMean, type TextPosition } from "../problem.ts";
import type { PathSyntax } from "../syntax/tree.ts";
import type { Scope } from "./declarations.ts";

/** What the row of a relation is called, and the columns that it has. */
export interface RowNames {
  readonly name: string;
  readonly set: OriginName;
  readonly columns: ReadonlyMap<string, Field>;
  /** A column was named that it does not have. */
  isMisnamed?: true;
}

/** The set of a relation: a list, or the records of a source or a lookup, at the top or at a path. */
export function resolveRows(
  name: string,
  path: PathSyntax,
  { sources, tools, problems, effort }: Scope,
): RowNames | undefined {
  const ends = [...[...path.text.matchAll(/\./g)].map(({ index }) => index), path.text.length];
  const source = ends.flatMap((end) => sources.get(path.text.slice(0, end)) ?? []).at(-1);
  if (!source) {
    const hint = didYouMean(path.text, sources.keys()) ?? "Declare it with `list`, or as a `lookup` tool.";
    return problems.add(path, `There is no list or tool \`${path.text}\`.`, hint);
  }
  if (tools.get(source.name)?.lookup === false) {
    problems.add(
      path,
      "Only a lookup's records can be rows.",
      `Declare \`${source.name}\` a \`lookup\` if it only reads.`,
    );
  }
  effort.spend(path, source.fields.size);
  const field = path.text.slice(source.name.length + 1);
  const prefix = field && `${field}.`;
  const inside = [...source.fields.values()].filter((column) => column.path.startsWith(prefix));
  if (inside.length === 0) {
    const hint = source.fields.has(field)
      ? "It is a column: name what holds the rows."
      : "Declare their fields one by one: `{ orders.number: trusted Text }`.";
    return problems.add(path, `\`${path.text}\` has no records with declared fields.`, hint);
  }
  const columns = new Map(inside.map((column) => [column.path.slice(prefix.length), column]));
  return { name, set: { source: source.name, ...(field && { field }) }, columns };
}

export function resolveColumn(
  row: RowNames,
  name: string,
  at: TextPosition,
  { problems }: Scope,
): ValueType | undefined {
  const column = row.columns.get(name);
  const written = `${row.name}.${name}`;
  if (!column) {
    row.isMisnamed = true;
    const hint = didYouMean(name, row.columns.keys()) ?? `It has ${[...row.columns.keys()].slice(0, 20).join(", ")}.`;
    return problems.add(at, name ? `The row has no column \`${name}\`.` : "A row is compared by its columns.", hint);
  }
  if (isUntrusted(column.label)) {
    const hint = "Declare the field `trusted` if no outsider can write to it.";
    problems.add(at, `\`${written}\` is untrusted, so a row that has it proves nothing.`, hint);
  }
  if (column.type.kind === "List" || column.type.kind === "Record" || name.split(".").includes("*")) {
    problems.add(at, `\`${written}\` is not one plain value.`, "Take the rows from the list or map that holds it.");
  }
  return column.type;
}
