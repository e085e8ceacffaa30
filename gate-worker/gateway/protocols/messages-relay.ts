import { asRecord, isRecord, type Json, type JsonObject } from "../../../flow/json.ts";
import { isToolUse } from "../../../sdk/models/anthropic-messages.ts";
import { listAt, parseArguments, recordsAt } from "../../../sdk/models/item.ts";
import { repeatEvent, type StreamEvent, writeEvent } from "./events.ts";
import { rewriteMessage } from "./messages-rewrite.ts";
import { type Ending, type Relay, writeArguments } from "./protocol.ts";

interface Block {
  readonly content: Record<string, Json>;
  /** Its input, as far as it has come. */
  json: string;
  /** Its place in the client's message, if the client has its start. */
  sentAs?: number;
}

function addDelta(block: Block, { type, ...delta }: JsonObject): void {
  const { content } = block;
  if (type === "input_json_delta") block.json += String(delta.partial_json ?? "");
  else if (type === "citations_delta") content.citations = [...listAt(content, "citations"), delta.citation ?? null];
  else if (type === "signature_delta") content.signature = delta.signature ?? "";
  else
    for (const name of ["text", "thinking", "content"]) {
      if (typeof delta[name] === "string") content[name] = `${content[name] ?? ""}${delta[name]}`;
    }
}

/** A whole block, in the events that clients build it from. */
function writeBlock(block: JsonObject, index: number): string {
  const { text, thinking, signature, input } = block;
  const [empty, ...deltas]: JsonObject[] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: text ?? "" }]
      : block.type === "thinking"
        ? [
            { thinking: "", signature: "" },
            { type: "thinking_delta", thinking: thinking ?? "" },
            { type: "signature_delta", signature: signature ?? "" },
          ]
        : input === undefined
          ? [{}]
          : [{ input: {} }, { type: "input_json_delta", partial_json: writeArguments(input) }];
  const events: JsonObject[] = [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
  return events.map(writeEvent).join("");
}

export class MessagesRelay implements Relay {
  held: StreamEvent[] = [];
  isPlain = true;
  #message: JsonObject = {};
  #blocks: Block[] = [];
  #byIndex = new Map<Json | undefined, Block>();
  #lastDelta: JsonObject = {};
  #hasEnded = false;
  #hasStarted = false;
  #isLater = false;
  #sent = 0;

  take(event: StreamEvent): string {
    const { data } = event;
    const mayPass = this.#fold(data);
    if (!mayPass && data.type !== "message_delta" && data.type !== "message_stop") this.isPlain = false;
    if (!mayPass || this.held.length > 0) {
      this.held.push(event);
      return "";
    }
    if (data.type === "message_start") {
      if (this.#hasStarted) return "";
      this.#hasStarted = true;
    }
    const block = this.#byIndex.get(data.index);
    if (block) block.sentAs ??= this.#sent++;
    return block && this.#isLater ? writeEvent({ ...data, index: block.sentAs ?? 0 }) : repeatEvent(event);
  }

  get reply(): JsonObject | undefined {
    if (!this.#hasEnded) return undefined;
    for (const { content, json } of this.#blocks) if (json !== "") content.input = parseArguments(json);
    return { ...this.#message, content: this.#blocks.map(({ content }) => content) };
  }

  goOn(): string {
    const text = this.#writeBlocks(rewriteMessage(this.reply ?? {}, { calls: [] }));
    this.held = [];
    this.#message = {};
    this.#blocks = [];
    this.#byIndex = new Map();
    this.#hasEnded = false;
    this.#isLater = true;
    return text;
  }

  finish(ending: Ending): string {
    const message = rewriteMessage(this.reply ?? {}, ending);
    const { stop_reason = "end_turn", usage = {} } = message;
    const delta = { ...asRecord(this.#lastDelta.delta), stop_reason };
    const end = writeEvent({ ...this.#lastDelta, type: "message_delta", delta, usage });
    return this.#writeBlocks(message) + end + writeEvent({ type: "message_stop" });
  }

  /** Returns whether the event is known to be no part of a call, and not the end. */
  #fold(data: JsonObject): boolean {
    const block = this.#byIndex.get(data.index);
    switch (data.type) {
      case "message_start":
        this.#message = asRecord(data.message);
        for (const [index, content] of recordsAt(data.message, "content").entries()) this.#add(index, content);
        return this.#blocks.length === 0;
      case "content_block_start":
        this.#add(data.index, asRecord(data.content_block));
        return !isToolUse(data.content_block);
      case "content_block_delta":
      case "content_block_stop":
        if (block && isRecord(data.delta)) addDelta(block, data.delta);
        return block !== undefined && !isToolUse(block.content);
      case "message_delta": {
        const counted = Object.entries(asRecord(data.usage)).filter(([, count]) => count !== null);
        const usage = { ...asRecord(this.#message.usage), ...Object.fromEntries(counted) };
        this.#message = { ...this.#message, ...asRecord(data.delta), usage };
        this.#lastDelta = data;
        return false;
      }
      case "message_stop":
        this.#hasEnded = true;
        return false;
      default:
        // Clients go by an event's name where its data has no type.
        return data.type !== undefined;
    }
  }

  #add(index: Json | undefined, content: JsonObject): void {
    const block = { content: { ...content }, json: "" };
    this.#blocks.push(block);
    this.#byIndex.set(index ?? null, block);
  }

  /** The rest of the blocks that the client has begun, and then the others. */
  #writeBlocks(message: JsonObject): string {
    let text = "";
    if (!this.#hasStarted)
      text += writeEvent({ type: "message_start", message: { ...this.#message, content: [], stop_reason: null } });
    this.#hasStarted = true;
    for (const { data } of this.held) {
      const index = this.#byIndex.get(data.index)?.sentAs;
      if (index !== undefined) text += writeEvent({ ...data, index });
    }
    const begun = new Set<JsonObject>(
      this.#blocks.filter(({ sentAs }) => sentAs !== undefined).map(({ content }) => content),
    );
    for (const block of recordsAt(message, "content")) if (!begun.has(block)) text += writeBlock(block, this.#sent++);
    return text;
  }
}
