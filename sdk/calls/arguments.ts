import { toArguments } from "../../flow/content/fit.ts";
import {
  applyForms,
  type Form,
  isSameContent,
  needsOwnValues,
  reviveText,
  withOwnValues,
} from "../../flow/content/forms.ts";
import { holdsStandIn } from "../../flow/content/stand-in.ts";
import { isRecord, type Json, type JsonObject } from "../../flow/json.ts";
import type { Decision } from "../client/run.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

/** A call's arguments: as they were given, and as the gate is asked about them. */
export interface Given {
  readonly input: unknown;
  readonly snapshot: Snapshot;
  readonly content: Json;
  readonly request: { readonly arguments: JsonObject | string; readonly forms: Form[] | undefined };
}

export function takeArguments(input: unknown): Given {
  const snapshot = takeSnapshot(input ?? {});
  const { content, forms } = toArguments(snapshot.value);
  const sent = isRecord(content) || typeof content === "string" ? content : JSON.stringify(content);
  return { input, snapshot, content, request: { arguments: sent, forms: forms.length > 0 ? forms : undefined } };
}

function reviveBytes(text: string, { exact }: Form): Buffer {
  return exact === "base64" ? Buffer.from(text.slice(text.lastIndexOf(" ") + 1), "base64") : Buffer.from(text);
}

function revive(part: unknown, form: Form): unknown {
  switch (form.as) {
    case "bigint":
      return BigInt(part as string);
    case "number":
    case "literal":
      return Number(part);
    case "text":
      return reviveText(part, form);
    case "undefined":
      return undefined;
    case "date":
      return new Date(part as string);
    case "url":
      return new URL(part as string);
    case "buffer":
      return reviveBytes(part as string, form);
    case "bytes":
      return new Uint8Array(reviveBytes(part as string, form));
    case "map":
      return new Map(part as [unknown, unknown][]);
    case "set":
      return new Set(part as unknown[]);
    case "own":
      return part;
  }
}

/** What to run the tool with. Throws if that would not be what the gate judged. */
export function argumentsToRun(
  { mode, arguments: allowed = {}, forms = [] }: Decision,
  given: Given | undefined,
): unknown {
  if (!given) {
    if (forms.length > 0 ? needsOwnValues(forms) : holdsStandIn(allowed))
      throw new Error("The record does not hold all of its arguments.");
    return applyForms(allowed, forms, revive);
  }
  if (mode === "observe") return given.input;
  const { snapshot, content } = given;
  const own = withOwnValues(allowed, { own: snapshot.value, content }, forms, revive);
  // Written out again, it must be what was allowed. That also finds an instance that was changed in the meantime.
  const isCertain = own === snapshot.value && !snapshot.isShared;
  if (isCertain || isSameContent(toArguments(own).content, allowed)) return own;
  throw new Error("Its arguments are no longer what the gate judged.");
}
