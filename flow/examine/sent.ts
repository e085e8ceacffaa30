import { isList, isRecord, type Json } from "../json.ts";
import type { Call } from "../run/state.ts";
import { conform } from "../types/conform.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";

/** One thing to look for in what comes back. */
export interface Needle {
  readonly type: ValueType;
  readonly key: string;
}

const TEXT: ValueType = { kind: "Text" };

export const typeOfArgument = ({ declared }: Pick<Call, "declared">, name: string | null): ValueType | undefined =>
  name === null ? undefined : declared?.parameters.get(name)?.type;

/** An argument as it was written, and in the exact form that the tool got. Either can come back. */
export function listSpellings(sent: Json, type: ValueType | undefined): Json[] {
  const exact = type && conform(type, sent);
  return exact === undefined || exact === sent ? [sent] : [sent, exact];
}

/** Each scalar of an argument as text, and as its declared type, which also finds it in any other spelling. */
export function needlesIn(content: Json, type: ValueType | undefined): Needle[] {
  const key = type && type.kind !== "Text" && type.kind !== "Json" ? matchKey(type, content) : undefined;
  const typed = type && key !== undefined && typeof content !== "boolean" ? [{ type, key }] : [];
  if (isList(content))
    return content.flatMap((element) => needlesIn(element, type?.kind === "List" ? type.of : undefined));
  if (isRecord(content)) {
    const typeOf = (name: string) =>
      type?.kind === "Record" ? type.fields.find((field) => field.name === name)?.type : undefined;
    return [
      ...typed,
      ...Object.entries(content).flatMap(([name, value]) => [
        { type: TEXT, key: name },
        ...needlesIn(value, typeOf(name)),
      ]),
    ];
  }
  const text = typeof content === "string" || typeof content === "number" ? String(content).trim() : "";
  return text === "" ? typed : [...typed, { type: TEXT, key: text }];
}
