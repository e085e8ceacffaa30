import { describeType } from "../../types/describe.ts";
import type { RecordField, ValueType } from "../../types/value-type.ts";
import { extendPath, formatPath, listFields } from "../paths.ts";
import type { ArgumentPath, Field, ReadersControl, Source } from "../policy.ts";
import { didYouMean, type Problems } from "../problem.ts";
import type { NameSyntax, ParameterSyntax, PathSyntax } from "../syntax/tree.ts";
import { elementType } from "../term.ts";

const namesPeople = (type: ValueType): boolean => ["Email", "Text"].includes(elementType(type).kind);

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf(".")));

/** The fields after `readers`. */
export function checkReaders(source: Source, paths: readonly PathSyntax[], problems: Problems): Field[] {
  return paths.flatMap((path) => {
    const field = source.fields.get(path.text);
    if (source.kind === "list") {
      problems.add(path, "A list has no readers.", "Give it a confidentiality, or `deny` it to the tool.");
    } else if (!field) {
      const hint =
        didYouMean(path.text, source.fields.keys()) ?? `Declare it: \`{ ${path.text}: trusted List(Email) }\`.`;
      problems.add(path, `\`${source.name}\` declares no field \`${path.text}\`.`, hint);
    } else if (!namesPeople(field.type)) {
      problems.add(path, `${describeType(field.type)} cannot name a reader.`, "Use Email or Text, or a list of them.");
    } else if (parentOf(path.text) !== parentOf(paths[0]?.text ?? "")) {
      problems.add(path, "The fields that name readers must lie in the same record.", "Name only those of one record.");
    }
    return field ?? [];
  });
}

/** The control that a tool has if an argument, or a field of one, is marked `recipients`. */
export function checkRecipients(
  tool: NameSyntax,
  parameters: readonly ParameterSyntax[],
  line: number,
  problems: Problems,
): ReadersControl[] {
  const find = (
    at: NameSyntax,
    path: ArgumentPath,
    field: Pick<RecordField, "type" | "recipients">,
  ): ArgumentPath[] => {
    if (!field.recipients)
      return listFields(field.type).flatMap((inner) => find(at, extendPath(path, inner.name), inner));
    if (!namesPeople(field.type)) {
      problems.add(at, `${describeType(field.type)} cannot name a recipient.`, "Use Email or Text, or a list of them.");
    }
    return [path];
  };
  const recipients = parameters.flatMap((parameter) =>
    find(parameter.name, { argument: parameter.name.text }, parameter),
  );
  if (recipients.length === 0) return [];
  const text = `${recipients.map((path) => `${tool.text}.${formatPath(path)}`).join(", ")} recipients`;
  return [{ kind: "readers", line, text, recipients }];
}
