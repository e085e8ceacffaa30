import type { ValueType } from "./value-type.ts";

/** A name as a policy must write it: in quotes unless it is a plain word. */
export const describeName = (name: string): string =>
  /^[A-Za-z_]\w*(?:-\w+)*$/.test(name) ? name : JSON.stringify(name);

/** As written in a policy. */
export function describeType(type: ValueType): string {
  switch (type.kind) {
    case "Text":
      return type.maxLength === undefined ? "Text" : `Text(${type.maxLength})`;
    case "Int":
      return type.min === undefined && type.max === undefined ? "Int" : `Int(${type.min ?? ""}..${type.max ?? ""})`;
    case "Enum":
      return `Enum(${type.values.map(describeName).join(", ")})`;
    case "List":
      return `List(${describeType(type.of)}${type.maxLength === undefined ? "" : `, ${type.maxLength}`})`;
    case "Record": {
      const fields = type.fields.map(
        ({ name, anyKey, optional, type: of }) =>
          `${anyKey ? "*" : describeName(name)}${optional ? "?" : ""}: ${describeType(of)}`,
      );
      return `{ ${fields.join(", ")} }`;
    }
    default:
      return type.kind;
  }
}
