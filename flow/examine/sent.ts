import { isList, isRecord, type Json } from "../json.ts";
import { isUntrusted } from "../label.ts";
import type { Call } from "../run/state.ts";
import { collectWholes, isText } from "../types/candidates.ts";
import { conform } from "../types/conform.ts";
import { mayBeGrouped, withoutGaps } from "../types/groups.ts";
import { matchKey, mentions } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import type { Evidence } from "./trusted-set.ts";
import { isUnread } from "./unread.ts";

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

/** Whether an argument that went out holds the value, in any spelling. */
export function isIn({ type, key }: Needle, sent: Json, sentAs: ValueType | undefined, inGroups: boolean): boolean {
  if (listSpellings(sent, sentAs).some((spelling) => mentions(type, key, spelling))) return true;
  if (!inGroups || !isText(type) || !mayBeGrouped(key)) return false;
  const joined = withoutGaps(key).toUpperCase();
  return collectWholes(sent).some(
    (whole) => typeof whole !== "object" && withoutGaps(String(whole)).toUpperCase().includes(joined),
  );
}

/** The same by its commitment. What is erased or was not read may hold anything. */
export function mayHold(
  { scope, content }: Evidence,
  commitment: string,
  sentAs: ValueType | undefined,
  needle: Needle,
): boolean {
  const sent = content.find(commitment);
  return sent === undefined || isUnread(scope, sent) || isIn(needle, sent, sentAs, true);
}

/** Whether one of a call's untrusted arguments may hold the value. */
export const wasGiven = (evidence: Evidence, call: Call, needle: Needle): boolean =>
  call.decided.body.arguments.some(
    ({ name, content }, position) =>
      isUntrusted(call.inputs[position]?.label ?? call.label) &&
      mayHold(evidence, content, typeOfArgument(call, name), needle),
  );

/** Each scalar of an argument as text, and as its declared type, which also finds it in any other spelling. */
export function needlesIn(content: Json, type: ValueType | undefined): Needle[] {
  const key = type && type.kind !== "Text" && type.kind !== "Json" ? matchKey(type, content) : undefined;
  const typed = type && key !== undefined && typeof content !== "boolean" ? [{ type, key }] : [];
  if (isList(content))
    return content.flatMap((element) => needlesIn(element, type?.kind === "List" ? type.of : undefined));
  if (isRecord(content)) {
    const typeOf = (name: string) =>
      type?.kind === "Record" ? type.fields.find((field) => field.anyKey || field.name === name)?.type : undefined;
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
