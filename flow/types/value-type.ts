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
}
