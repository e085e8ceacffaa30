import { holdsStandIn } from "../content/stand-in.ts";
import { isList, isRecord, type Json } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import type { ValueType } from "../types/value-type.ts";

/** Whether some of what the content stands for was not read: it was too large, binary, or no data at all. */
export const isUnread = ({ rules }: Pick<Scope, "rules">, content: Json): boolean =>
  rules.unreadIsUntrusted && holdsStandIn(content);

/** For content that conforms: each unread part is where the type asks nothing of it. */
export function toleratesUnread(type: ValueType, content: Json): boolean {
  if (type.kind === "Json" || (type.kind === "Text" && type.maxLength === undefined)) return true;
  if (type.kind === "List" && isList(content)) return content.every((element) => toleratesUnread(type.of, element));
  if (type.kind !== "Record" || !isRecord(content)) return !holdsStandIn(content);
  return Object.entries(content).every(([name, part]) => {
    // Only a map has a member that no field names, and it has one field.
    const field = type.fields.find((declared) => declared.name === name) ?? type.fields[0];
    return field !== undefined && toleratesUnread(field.type, part);
  });
}
