import { computePin } from "../../flow/content/pin.ts";
import { toContent } from "../client/content.ts";
import { asList, asMembers, describeCall, type Members, splitOptions, splitPart } from "./history.ts";
import type { Transcript } from "./transcript.ts";

/** As the AI SDK reads a call's input. What is not JSON stays text. */
export function parseInput(input: unknown): unknown {
  if (typeof input !== "string") return input;
  try {
    return input.trim() === "" ? {} : JSON.parse(input);
  } catch {
    return input;
  }
}

/** Whether the AI SDK takes this input as it is. It asks for a repair only where it does not. */
async function fits(given: unknown, input: unknown): Promise<boolean> {
  const schema = typeof given === "function" && !("~standard" in given) ? given() : given;
  const standard = schema?.["~standard"];
  if (standard) return !(await standard.validate(input)).issues;
  return typeof input !== "string" && (!schema?.validate || (await schema.validate(input)).success === true);
}

const isSame = (a: unknown, b: unknown): boolean => computePin(toContent(a)) === computePin(toContent(b));

/** A provider's own tool, or its search, has put this into the model's context in the middle of its reply. */
const isFetched = ({ type, providerExecuted, citations }: Members): boolean =>
  type === "tool-result" || type === "source" || providerExecuted === true || asList(citations).length > 0;

/** What the wrapped models of one turn have replied. */
export class Replies {
  readonly #transcript: Transcript;
  /** The calls that the AI SDK has not yet taken up, by their ids. */
  readonly #calls = new Map<unknown, { readonly tool: unknown; readonly input: unknown }>();
  /** By the ids of their calls, the replies that are still streaming. */
  readonly #endings = new Map<unknown, Promise<void>>();

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  /** Takes one whole part of a reply. */
  hear(part: Members, ended?: Promise<void>): void {
    const { type, toolCallId: id, toolName: tool, providerMetadata } = part;
    if (isFetched(part)) {
      this.#transcript.addForeign([toContent(part)]);
    } else if (type === "tool-call") {
      const input = parseInput(part.input);
      this.#calls.set(id, { tool, input });
      if (ended) this.#endings.set(id, ended);
      // In the messages, the AI SDK puts an empty object in place of an input that is none.
      for (const shown of typeof input === "object" ? [input] : [input, {}]) {
        this.#transcript.addCall(describeCall(id, tool, shown));
      }
      this.#transcript.addSpeech(splitOptions(providerMetadata));
    } else {
      this.#transcript.addSpeech(splitPart(part, true));
    }
  }

  /** Resolves once all is known of the reply that holds this call, since a provider may name its sources last. */
  ending(id: unknown): Promise<void> | undefined {
    return this.#endings.get(id);
  }

  /**
   * Whether a call, as the AI SDK has parsed it, is a wrapped model's own. A schema may have transformed its input.
   * A repair is the model's own only if the model wrote that too.
   */
  async recognise(id: string, tool: string, input: unknown, schema: unknown): Promise<boolean> {
    const isOrigin = async (made: { tool: unknown; input: unknown } | undefined) =>
      made?.tool === tool && (isSame(made.input, input) || (await fits(schema, made.input).catch(() => false)));
    const made = this.#calls.get(id);
    this.#calls.delete(id);
    if (!made) return false;
    const repair = [...this.#calls.values()].find((other) => other.tool === tool && isSame(other.input, input));
    const isOwn = (await isOrigin(made)) || repair !== undefined;
    if (isOwn) this.#transcript.addCall(describeCall(id, tool, input));
    return isOwn;
  }
}

/** Puts the parts of a streamed reply together again. Gives a part once it is whole. */
export class PartCollector {
  readonly #open = new Map<string, { type: string; text: string; providerMetadata: unknown[] }>();

  take(chunk: Members): Members[] {
    const [, type, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(String(chunk.type)) ?? [];
    if (!type) return BOOKKEEPING.has(chunk.type) ? [] : [chunk];
    const key = `${type} ${chunk.id}`;
    const part = this.#open.get(key) ?? { type, text: "", providerMetadata: [] };
    part.text += String(chunk.delta ?? "");
    if (chunk.providerMetadata) part.providerMetadata.push(asMembers(chunk.providerMetadata));
    this.#open.set(key, part);
    if (stage !== "end") return [];
    this.#open.delete(key);
    return [{ ...part, citations: chunk.citations }];
  }

  /** The parts that a stream broke off in. */
  rest(): Members[] {
    const parts = [...this.#open.values()];
    this.#open.clear();
    return parts;
  }
}

// biome-ignore format: one list
const BOOKKEEPING = new Set<unknown>([
  "stream-start", "response-metadata", "finish", "ping", "raw", "error",
  "tool-input-start", "tool-input-delta", "tool-input-end",
]);
