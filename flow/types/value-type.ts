/** A type of the policy language. */
export type ValueType =
  | { readonly kind: "Bool" | "IBAN" | "Amount" | "Date" | "Email" | "URL" | "Slug" | "Json" }
  | { readonly kind: "Text"; readonly maxLength?: number }
  | { readonly kind: "Number"; readonly wide?: true }
  | { readonly kind: "Int"; readonly min?: number; readonly max?: number; readonly wide?: true }
  | { readonly kind: "Enum"; readonly values: readonly string[] }
  | { readonly kind: "List"; readonly of: ValueType; readonly maxLength?: number }
  | { readonly kind: "Record"; readonly fields: readonly RecordField[] };

export interface RecordField {
  readonly name: string;
  readonly type: ValueType;
  readonly optional: boolean;
  /** `{ *: Text }`: the record is a map, and this is the type of the value under each of its keys. */
  readonly anyKey?: true;
  /** These two stand only in a tool's arguments. */
  readonly critical?: true;
  readonly recipients?: true;
}

/** The field `*`, if the type is a map. */
export const mapValue = (type: ValueType): RecordField | undefined =>
  type.kind === "Record" && type.fields[0]?.anyKey ? type.fields[0] : undefined;
