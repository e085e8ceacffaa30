import { computePin } from "../../flow/content/pin.ts";
import type { Json } from "../../flow/json.ts";
import { HISTORY } from "../../flow/run/unseen.ts";
import type { Context } from "../calls/context.ts";
import { toContent } from "../client/content.ts";
import { asMembers, type Piece, splitMessage, splitOutput } from "./history.ts";

/** What the AI SDK puts in place of a result that it hides or that a person refused. */
const FIXED_WORDS = new Set<Json>(["An error occurred.", "Tool call execution denied."]);

/** The AI SDK's answers to a call that it could not parse. They hold the model's own input and the tools' schemas. */
const INVALID_INPUT = /^(?:AI_InvalidToolInputError: )?Invalid input for tool /;
const NO_SUCH_TOOL =
  /^(?:AI_NoSuchToolError: )?Model tried to call unavailable tool '[^']*'\. (?:No tools are available|Available tools: [\w.-]+(?:, [\w.-]+)*)\.$/;

/** How it is known that the model wrote a part of a message. */
export type Witness =
  /** The wrapped model's replies were seen, so nothing else is its own. */
  | "model"
  /** Only its calls were seen. What stands beside one in a message is taken for its own too. */
  | "calls"
  /** The host says that these messages are its reply. */
  | "host";

/** Tells what the model of one turn is given apart into what the run has seen, the model's own words, and the rest. */
export class Transcript {
  readonly #context: Context;
  readonly #isContinued: boolean;
  readonly #tools: ReadonlyMap<string, unknown>;
  /** The digests of the calls that the model has made in this turn. */
  readonly #calls = new Set<string>();
  /** The id and tool of each call among the messages so far. */
  readonly #named = new Set<string>();
  /** The texts that the host has given a source, longest first, and those that the wrapped model wrote. */
  readonly #sourced: string[] = [];
  readonly #spoken: string[] = [];

  constructor(context: Context, isContinued: boolean, tools: ReadonlyMap<string, unknown>) {
    this.#context = context;
    this.#isContinued = isContinued;
    this.#tools = tools;
  }

  /** Notes content that has entered from a source, so that a prompt which only joins such texts is known too. */
  noteSourced(content: Json): void {
    if (typeof content !== "string" || content.trim() === "") return;
    this.#sourced.push(content.trim());
    this.#sourced.sort((a, b) => b.length - a.length);
  }

  /** For what holds nothing that the context does not: the model's words, a block's notice, a result in another form. */
  addOwn(contents: readonly Json[]): void {
    // Only a run that another process may continue needs to know them again.
    if (this.#isContinued) this.#context.add(contents.map((content) => ({ content, ifUnseen: true })));
    else for (const content of contents) this.#context.markSeen(content);
  }

  addCall(call: Json): void {
    this.#calls.add(computePin(call));
    this.addOwn([call]);
  }

  addSpeech(pieces: readonly Piece[]): void {
    for (const { content, call, isPointer } of pieces) {
      if (isPointer) this.addForeign([content]);
      else if (call) this.addCall(content);
      else if (content !== "") this.addOwn([content]);
      if (typeof content !== "string") continue;
      this.#spoken.push(content);
      // Hosts often trim a reply before they store it, and a later turn knows a text only by its digest.
      if (content.trim() !== "") this.addOwn([content.trim()]);
    }
  }

  /** For the form in which a model is shown a recorded result. What a link in it leads to is no part of that. */
  addShown(output: unknown): void {
    this.addOwn(splitOutput(output).flatMap(({ content, isPointer }) => (isPointer ? [] : [content])));
  }

  /** Enters these as untrusted, unless the run has seen them. */
  addForeign(contents: readonly Json[]): void {
    this.#context.add(
      contents.map((content) => ({ source: HISTORY, content, stricter: "untrusted public", ifUnseen: true })),
    );
  }

  /** Enters what the run has not seen of these messages: as untrusted, unless this turn's model wrote it. */
  hear(messages: readonly unknown[], witness: Witness): void {
    const split = messages.map(splitMessage);
    const asked = messages.findLastIndex((message) => asMembers(message).role === "user");
    const pieces = split.flat();
    const unparsed = this.#findUnparsed(split.slice(asked + 1).flat(), witness);
    const isOwnCall = (piece: Piece) =>
      unparsed.has(piece) || (piece.call !== undefined && this.isOwnCall(piece.content));

    const [foreign, own] = [this.#findStrayResults(pieces), [] as Json[]];
    for (const message of split) {
      const isOwnMessage =
        witness === "host" || (witness === "calls" && message.some((piece) => piece.isSpeech && isOwnCall(piece)));
      for (const piece of message) {
        const { content, isSpeech } = piece;
        if (this.#context.has(content) || FIXED_WORDS.has(content) || this.#isJoined(content)) continue;
        const isOwn = unparsed.has(piece) || (isSpeech && (isOwnMessage || this.#wasSpoken(content)));
        (isOwn ? own : foreign).push(content);
      }
    }
    // The AI SDK repeats a call's provider options on its result.
    const written = new Set(own.map(computePin));
    this.addForeign(foreign.filter((content) => !written.has(computePin(content))));
    this.addOwn(own);
  }

  isOwnCall(call: Json): boolean {
    return this.#calls.has(computePin(call));
  }

  /** A result's id and name are text too. They are known where they repeat those of a call. */
  #findStrayResults(pieces: readonly Piece[]): Json[] {
    const name = ({ call }: Piece) => JSON.stringify(toContent(call));
    for (const piece of pieces) if (piece.call && piece.isSpeech) this.#named.add(name(piece));
    return pieces.filter((piece) => piece.call && !this.#named.has(name(piece))).map(({ call }) => toContent(call));
  }

  /** The calls of this turn that never reached a tool, with what the AI SDK answered. */
  #findUnparsed(pieces: readonly Piece[], witness: Witness): Set<Piece> {
    const unparsed = new Set<Piece>();
    for (const answer of pieces) {
      const { content, isError, call } = answer;
      if (!isError || typeof content !== "string") continue;
      // Any other tool could have thrown such words itself.
      const isGoverned = this.#tools.has(String(call?.tool));
      if (!NO_SUCH_TOOL.test(content) && !(isGoverned && INVALID_INPUT.test(content))) continue;
      const made = pieces.find((piece) => piece.isSpeech && piece.call && isSameCall(piece, answer));
      if (made && (witness !== "model" || this.isOwnCall(made.content))) unparsed.add(made).add(answer);
    }
    return unparsed;
  }

  #isJoined(content: Json): boolean {
    if (typeof content !== "string") return false;
    return this.#sourced.reduce((rest, text) => rest.replaceAll(text, " "), content).trim() === "";
  }

  /** Middleware may cut a reply into parts, such as its reasoning and its answer. */
  #wasSpoken(content: Json): boolean {
    return typeof content === "string" && this.#spoken.some((text) => text.includes(content));
  }
}

const isSameCall = (a: Piece, b: Piece): boolean => a.call?.id === b.call?.id && a.call?.tool === b.call?.tool;
