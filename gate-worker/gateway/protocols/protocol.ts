import { stringifyExact } from "../../../flow/content/exact-json.ts";
import type { Json, JsonObject } from "../../../flow/json.ts";
import type { ModelFormat } from "../../../sdk/models/item.ts";
import type { StreamEvent } from "./events.ts";

/** The gateway's own words in a reply. */
export type Notice = { readonly id: string; readonly text: string };

/** What the gate made of a model's reply. */
export interface Ending {
  /** For each call in order, the arguments that it goes on with. Undefined withholds it. */
  readonly calls: readonly (Json | undefined)[];
  readonly notice?: Notice | undefined;
  /** Of this reply and of those before it that the client did not get. */
  readonly usage?: Json | undefined;
}

/**
 * Passes a streamed reply on. From the first sign of a call it holds all back, so the order of the parts stays as it was.
 * When the model is asked again, its next reply goes on in the same stream.
 */
export interface Relay {
  /** What the client may have of this event now. */
  take(event: StreamEvent): string;
  /** The reply as a whole. Undefined unless the provider has ended it. */
  readonly reply: JsonObject | undefined;
  /** What was held back, as it came. */
  readonly held: readonly StreamEvent[];
  /** Nothing has come that is, or may be, a part of a call. */
  readonly isPlain: boolean;
  /** What was held back, without the calls and the end. The next event begins the next reply. */
  goOn(): string;
  /** The rest of the stream. */
  finish(ending: Ending): string;
}

/** What a provider has stored of earlier replies that differs from what the client got. */
export interface Differences {
  findNotice(id: string): string | undefined;
  /** The last of the replies that the client got as one, and the answers to its withheld calls. */
  findStored(id: string): { readonly id: string; readonly answers: readonly Json[] } | undefined;
}

export interface Protocol extends ModelFormat {
  /** Why the gateway cannot govern this request, if it cannot. */
  findFault?(request: JsonObject, isEnforced: boolean): string | undefined;
  /** Whether the client will parse the reply's text as JSON. */
  wantsJson(request: JsonObject): boolean;
  createRelay(): Relay;
  rewrite(reply: JsonObject, ending: Ending): JsonObject;
  /** The request that tells the model why each call of its reply was not run. */
  askAgain(request: JsonObject, reply: JsonObject, reasons: readonly string[]): JsonObject;
  /** For a provider that stores replies. */
  readonly stored?: {
    /** Results for the withheld calls, which the provider will ask for. A reason is undefined where a call went on. */
    answer(reply: JsonObject, reasons: readonly (string | undefined)[]): Json[];
    mayDiffer(request: JsonObject): boolean;
    /** The request as the provider needs it. */
    restore(request: JsonObject, differences: Differences): JsonObject;
  };
}

export const writeArguments = (given: Json): string =>
  typeof given === "object" && given !== null ? stringifyExact(given) : String(given);

/** A reply's parts with each call replaced or left out. The notice follows the last part that is no call. */
export function placeParts(
  parts: readonly JsonObject[],
  isCall: (part: JsonObject) => boolean,
  withArguments: (call: JsonObject, given: Json) => JsonObject,
  calls: Ending["calls"],
  notice: JsonObject | undefined,
): JsonObject[] {
  let at = 0;
  const kept = parts.flatMap((part) => {
    if (!isCall(part)) return [part];
    const given = calls[at++];
    return given === undefined ? [] : [withArguments(part, given)];
  });
  return notice ? kept.toSpliced(kept.findLastIndex((part) => !isCall(part)) + 1, 0, notice) : kept;
}
