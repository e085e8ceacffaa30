import { z } from "zod";
import { getField, isList, isRecord, type Json } from "../json.ts";

export const formSchema = z.strictObject({
  path: z.array(z.union([z.string(), z.int().nonnegative()])).describe("From the object of arguments to the part"),
  as: z
    .enum(["bigint", "number", "literal", "text", "undefined", "date", "url", "buffer", "bytes", "map", "set", "own"])
    .describe("`own`: it cannot be made again from the record"),
  exact: z
    .string()
    .optional()
    .describe("For `text`, its JSON with each half of a surrogate pair escaped. For bytes that are not text, `base64`"),
});

/** What a part of an argument was before it was written as JSON. No rule reads it: it serves to make the part again. */
export type Form = z.infer<typeof formSchema>;

export const needsOwnValues = (forms: readonly Form[]): boolean => forms.some(({ as }) => as === "own");

export const formsWithin = (forms: readonly Form[]): Map<string | number, Form[]> => {
  const within = new Map<string | number, Form[]>();
  for (const form of forms) {
    const [step, ...path] = form.path;
    if (step === undefined) continue;
    if (!within.has(step)) within.set(step, []);
    within.get(step)?.push({ ...form, path });
  }
  return within;
};

/** Gives a part its form back. */
export type Revive = (part: unknown, form: Form) => unknown;

/** A text with its halves of surrogate pairs, unless a normal form has made another text of it. */
export function reviveText(part: unknown, { exact = "null" }: Form): unknown {
  const text: unknown = JSON.parse(exact);
  return typeof text === "string" && text.toWellFormed() === part ? text : part;
}

export function applyForms(content: Json, forms: readonly Form[], revive: Revive): unknown {
  if (forms.length === 0) return content;
  const within = formsWithin(forms);
  const apply = (part: Json, step: string | number) => applyForms(part, within.get(step) ?? [], revive);
  let value: unknown = content;
  if (isList(content)) value = content.map(apply);
  if (isRecord(content))
    value = Object.fromEntries(Object.entries(content).map(([name, part]) => [name, apply(part, name)]));
  return forms.reduce((part, form) => (form.path.length === 0 ? revive(part, form) : part), value);
}

export function isSameContent(a: Json | undefined, b: Json | undefined): boolean {
  if (isList(a) && isList(b)) return a.length === b.length && a.every((part, at) => isSameContent(part, b[at]));
  if (!isRecord(a) || !isRecord(b)) return a === b;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => isSameContent(a[name], getField(b, name)));
}

/** A value, and the content that stood for it before the gate. */
export interface Sent {
  readonly own: unknown;
  readonly content: Json | undefined;
}

/**
 * What the gate allowed, made of the caller's own values wherever it allowed just what stood for them. A part that it
 * put in a normal form, or took from a signed call, is the gate's.
 */
export function withOwnValues(allowed: Json, { own, content }: Sent, forms: readonly Form[], revive: Revive): unknown {
  if (isSameContent(allowed, content)) return own;
  const within = formsWithin(forms);
  const merge = (part: Json, step: string | number, sent: Json | undefined) => {
    const held = { own: (own as Record<string | number, unknown>)[step], content: sent };
    return withOwnValues(part, held, within.get(step) ?? [], revive);
  };
  if (isList(allowed) && isList(content) && Array.isArray(own))
    return allowed.map((part, at) => merge(part, at, content[at]));
  if (!isRecord(allowed) || !isRecord(content)) return applyForms(allowed, forms, revive);
  // A name with half a surrogate pair was sent as another name.
  const names = new Map(Object.keys(own as object).map((name) => [name.toWellFormed(), name]));
  return Object.fromEntries(
    Object.entries(allowed).map(([sent, part]) => {
      const name = names.get(sent) ?? sent;
      return [name, merge(part, name, getField(content, sent))];
    }),
  );
}
