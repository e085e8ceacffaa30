import { parseExact } from "../../flow/content/exact-json.ts";
import type { TraceStep } from "../../flow/content/trace.ts";
import { isList, type Json, type JsonObject } from "../../flow/json.ts";
import { Refusal } from "../../flow/refusal.ts";
import { blockText } from "./message-content.ts";

export interface RecordedCall {
  readonly id: string | null | undefined;
  readonly tool: string;
  readonly arguments: Json | undefined;
}

/** What a transcript says of the call that a result answers. */
export interface Answering {
  readonly id?: string | null;
  readonly tool?: string;
}

/** Each result is looked for among these. Of more calls that have none, the oldest are taken to have been dropped. */
const MOST_UNANSWERED = 1000;

/** A run's steps, as a reader meets them. */
export class Steps {
  readonly steps: TraceStep[] = [];
  #unanswered: { readonly call: number; readonly id: RecordedCall["id"]; readonly tool: string }[] = [];
  #calls = 0;

  /** Only text is the speaker's own words. A document or picture beside it was written by anyone. */
  prompt(source: "system.prompt" | "user.prompt", blocks: readonly JsonObject[]): void {
    const texts = blocks.flatMap((block) => blockText(block) ?? []);
    const attached = blocks.filter((block) => blockText(block) === undefined);
    if (texts.length > 0) this.steps.push({ kind: "source", source, content: texts.join("\n") });
    for (const content of attached) this.steps.push({ kind: "source", source: "user.attachment", content });
  }

  calls(calls: readonly RecordedCall[]): void {
    if (calls.length === 0) return;
    if (calls.length > MOST_UNANSWERED) throw new Refusal("limit", `A turn has at most ${MOST_UNANSWERED} calls.`);
    this.steps.push({ kind: "calls", calls: calls.map((call) => ({ tool: call.tool, arguments: argumentsOf(call) })) });
    const sent = calls.map(({ id, tool }) => ({ call: this.#calls++, id, tool }));
    // Ids can be null or repeat, and a result then answers the latest turn, not a call that was dropped before.
    const ids = new Set(calls.map(({ id }) => id));
    this.#unanswered = [...sent, ...this.#unanswered.filter(({ id }) => id && !ids.has(id))].slice(0, MOST_UNANSWERED);
  }

  result({ id, tool }: Answering, content: Json | undefined, error: boolean): void {
    const at = this.#unanswered.findIndex((call) => (id ? call.id === id : tool === undefined || call.tool === tool));
    const answered = this.#unanswered[at];
    if (!answered) throw new Refusal("invalid", `A tool result after ${this.#calls} calls answers none of them.`);
    this.#unanswered.splice(at, 1);
    this.steps.push({ kind: "result", call: answered.call, content: plainResult(content ?? ""), error });
  }
}

function argumentsOf({ arguments: given }: RecordedCall): Json {
  if (typeof given !== "string") return given ?? {};
  try {
    return given.trim() === "" ? {} : (parseExact(given) as Json);
  } catch {
    return given;
  }
}

/** Text blocks are how a transcript wraps a tool's text, which the policy's format then reads. */
function plainResult(content: Json): Json {
  const texts = isList(content) ? content.map(blockText) : [];
  return texts.length > 0 && !texts.includes(undefined) ? texts.join("\n") : content;
}
