/** Content, as callers send it and as the vault keeps it. */
export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

export function isList(content: Json | undefined): content is readonly Json[] {
  return Array.isArray(content);
}

export const asRecord = (content: Json | undefined): JsonObject => (isRecord(content) ? content : {});

export function isRecord(content: Json | undefined): content is JsonObject {
  return typeof content === "object" && content !== null && !Array.isArray(content);
}

/** A record's own field. Names come from callers, so `constructor` and its kin must not reach the prototype. */
export function getField(content: Json | undefined, name: string): Json | undefined {
  return isRecord(content) && Object.hasOwn(content, name) ? content[name] : undefined;
}
