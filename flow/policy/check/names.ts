import { isUntrusted } from "../../label.ts";
import { describeType } from "../../types/describe.ts";
import type { ValueType } from "../../types/value-type.ts";
import type { OriginName, Source } from "../policy.ts";
import { didYouMean } from "../problem.ts";
import type { NameSyntax, PathSyntax } from "../syntax/tree.ts";
import { elementType } from "../term.ts";
import type { Scope } from "./declarations.ts";

export const isWord = (name: NameSyntax, word: string): boolean => name.text === word && !name.quoted;

export function resolveOrigin(path: PathSyntax, { sources, problems }: Scope): OriginName | undefined {
  if (sources.has(path.text)) return { source: path.text };
  let owner: Source | undefined;
  for (const { index } of path.text.matchAll(/\./g)) {
    const source = sources.get(path.text.slice(0, index));
    const field = path.text.slice(index + 1);
    if (source?.fields.has(field)) return { source: source.name, field };
    owner = source ?? owner;
  }
  if (!owner) {
    const hint = didYouMean(path.text, originNames(sources.values())) ?? "Declare it with `source`, `list` or `tool`.";
    return problems.add(path, `There is no source, list or tool \`${path.text}\`.`, hint);
  }
  const field = path.text.slice(owner.name.length + 1);
  const hint = didYouMean(field, owner.fields.keys()) ?? `Declare the field, or name all of \`${owner.name}\`.`;
  return problems.add(path, `\`${owner.name}\` declares no field \`${field}\`.`, hint);
}

const originNames = (sources: Iterable<Source>): string[] =>
  [...sources].flatMap(({ name, fields }) => [name, ...[...fields.keys()].map((field) => `${name}.${field}`)]);

/** The sets of a `one of`, which an outsider must not be able to fill unless the policy says that it can. */
export function resolveSets(paths: readonly PathSyntax[], types: readonly ValueType[], scope: Scope): OriginName[] {
  const { sources, tools, problems } = scope;
  return paths.flatMap((path) => {
    scope.effort.spend(path, types.length);
    const origin = resolveOrigin(path, scope);
    const source = origin && sources.get(origin.source);
    if (!origin || !source) return [];
    const field = origin.field === undefined ? undefined : source.fields.get(origin.field);
    if (!field && isUntrusted(source.whole)) {
      const what = isUntrusted(source.label) ? "is untrusted" : "has untrusted fields";
      const hint = "Name a field of it that is declared `trusted`, or `writable` if you accept that risk.";
      problems.add(path, `\`${path.text}\` ${what}, so a match in it proves nothing.`, hint);
    }
    if (field && isUntrusted(field.label) && !field.writable) {
      const hint = "If you accept matches that a tool or an outsider can plant, declare the field `writable`.";
      problems.add(path, `\`${path.text}\` is untrusted, so a match in it proves nothing.`, hint);
    }
    if (field?.writable && tools.get(source.name)?.lookup === false) {
      const hint = `Declare \`${source.name}\` a \`lookup\` if it only reads.`;
      problems.add(path, "A tool's writable field offers matches only if the tool is a lookup.", hint);
    }
    const misfit = field && types.find((type) => !canMatch(elementType(type), elementType(field.type)));
    if (field && misfit) {
      const message = `\`${path.text}\` holds ${describeType(field.type)}, which cannot match ${describeType(misfit)}.`;
      problems.add(path, message, "Name a field of the same type.");
    }
    return origin;
  });
}

function canMatch(argument: ValueType, field: ValueType): boolean {
  const kinds = [argument.kind, field.kind];
  if (argument.kind === field.kind || kinds.every((kind) => kind === "Int" || kind === "Number")) return true;
  return kinds.some((kind) => ["Text", "Enum", "Json", "Record"].includes(kind));
}
