import { Literal } from "../../../flow/content/exact-json.ts";
import { type Transcribed, toArguments } from "../../../flow/content/fit.ts";
import { applyForms, type Form, reviveText, withOwnValues } from "../../../flow/content/forms.ts";
import { getField, isList, isRecord, type Json } from "../../../flow/json.ts";
import type { Parameter, Tool } from "../../../flow/policy/policy.ts";
import { fitArgumentsApart, isSmall, isStorable, LARGE_REQUEST_BYTES, requireWalkable } from "../../core/index.ts";

/** What a call's arguments were: in the caller's language, and in the JSON that it sent. */
export type CallForms = { readonly caller: readonly Form[]; readonly wire: readonly Form[] };

export const NO_FORMS: CallForms = { caller: [], wire: [] };

/** A call's arguments as they came, and as content that the vault can hold. */
export interface Received {
  readonly own: Json;
  readonly content: Json;
  readonly forms: CallForms;
}

const isKept = (own: Json): boolean =>
  isRecord(own)
    ? Object.entries(own).every(([name, part]) => name.isWellFormed() && isStorable(part))
    : isStorable(own);

function toReceived(own: Json, caller: readonly Form[], { content, forms: wire }: Transcribed): Received {
  return { own, content, forms: caller.length + wire.length === 0 ? NO_FORMS : { caller, wire } };
}

export const receiveArguments = (own: Json, caller: readonly Form[] = []): Received =>
  toReceived(own, caller, isKept(own) ? { content: own, forms: [] } : toArguments(requireWalkable(own)));

/** The same, but stand-ins for large arguments are made on a thread. */
export async function receiveArgumentsApart(key: string, own: Json, caller: readonly Form[] = []): Promise<Received> {
  if (isSmall(own, LARGE_REQUEST_BYTES) || isKept(own)) return receiveArguments(own, caller);
  return toReceived(own, caller, await fitArgumentsApart(key, requireWalkable(own)));
}

function revive(part: unknown, form: Form): unknown {
  if (form.as === "text") return reviveText(part, form);
  return form.as === "own" ? part : new Literal(String(part));
}

/** Nothing that could stand there would be refused, so a null needs no decision either. */
const isFree = ({ critical, rules }: Parameter): boolean =>
  !critical &&
  rules.deny.length === 0 &&
  rules.allow.some(({ from, unchanged, condition }) => from === "any" && !unchanged && !condition);

const isScalar = (part: Json): boolean => typeof part !== "object";

function withNulls(allowed: Json, sent: Json | undefined): Json {
  if (isList(allowed) && isList(sent)) return allowed.map((element, at) => withNulls(element, sent[at]));
  if (!isRecord(allowed) || !isRecord(sent)) return allowed;
  const nulls = Object.entries(sent).filter(([, part]) => part === null);
  const parts = Object.entries(allowed).map(([name, part]) => [name, withNulls(part, getField(sent, name))]);
  return Object.fromEntries([...nulls, ...parts]);
}

/**
 * What was allowed, with each part that the gate did not change as the caller wrote it. The gate judges a call as if
 * a null for something optional were not there. To a tool it may mean "clear this", so only a free argument keeps it.
 */
export function restoreArguments(
  allowed: Json,
  tool: Tool | undefined,
  forms: CallForms,
  received: Received | undefined,
): Json {
  if (!received) return applyForms(allowed, forms.wire, revive) as Json;
  const { content } = received;
  // Most calls hold only texts and numbers, and so nothing to restore.
  if (forms.wire.length === 0 && isRecord(content) && Object.values(content).every(isScalar)) return allowed;
  const free = Object.entries(isRecord(content) ? content : {}).filter(([name]) => {
    const parameter = tool?.parameters.get(name);
    return parameter !== undefined && isFree(parameter);
  });
  return withOwnValues(withNulls(allowed, Object.fromEntries(free)), received, forms.wire, revive) as Json;
}
