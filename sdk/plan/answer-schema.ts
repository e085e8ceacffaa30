import type { JSONSchema7 } from "ai";
import type { ValueType } from "../../flow/types/value-type.ts";

const TEXT_FORMS = {
  IBAN: "An IBAN",
  Amount: "An amount with its currency's code, such as 1250.00 EUR",
  Date: "A date, as YYYY-MM-DD",
  Email: "An email address",
  URL: "An absolute URL",
  Slug: "A name of letters, digits, dots, dashes and underscores",
};

const nullable = (schema: JSONSchema7): JSONSchema7 => ({ anyOf: [schema, { type: "null" }] });

/** Strict decoders want every property required, so an optional one is nullable. */
function recordOf(fields: readonly (readonly [string, JSONSchema7])[]): JSONSchema7 {
  const required = fields.map(([name]) => name);
  return { type: "object", properties: Object.fromEntries(fields), required, additionalProperties: false };
}

function schemaOf(type: ValueType): JSONSchema7 {
  switch (type.kind) {
    case "Json":
      return {};
    case "Bool":
      return { type: "boolean" };
    case "Number":
      return { type: "number" };
    case "Int":
      return { type: "integer", minimum: type.min, maximum: type.max };
    case "Text":
      return { type: "string", maxLength: type.maxLength };
    case "Enum":
      return { type: "string", enum: [...type.values] };
    case "List":
      return { type: "array", items: schemaOf(type.of), maxItems: type.maxLength };
    case "Record":
      return recordOf(
        type.fields.map(({ name, type: of, optional }) => [name, optional ? nullable(schemaOf(of)) : schemaOf(of)]),
      );
    default:
      return { type: "string", description: TEXT_FORMS[type.kind] };
  }
}

/** The quarantined model's whole output. Null lets it say that the content holds no answer, and not make one up. */
export const answerSchema = (type: ValueType): JSONSchema7 => recordOf([["answer", nullable(schemaOf(type))]]);
