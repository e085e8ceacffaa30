import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { errorMessage } from "../../flow/wording.ts";
import { Blocked } from "../calls/blocked.ts";
import type { Context } from "../calls/context.ts";
import { findExcuse, isObserved } from "../calls/gaps.ts";
import type { Settings } from "../calls/options.ts";
import { screen } from "../calls/pre-filter.ts";
import { toContent } from "../client/content.ts";
import { claimedLabel } from "./claimed-label.ts";

/** The source of what a server says outside any result or listing: descriptions, instructions, logs and questions. */
export const SERVER_WORDS = "tool.description";

/** Nothing of a server's reaches the client before the run has it. */
export class Intake {
  readonly #settings: Settings;
  readonly #context: Context;

  constructor(settings: Settings, context: Context) {
    this.#settings = settings;
    this.#context = context;
  }

  /** Enters each item in the run, and gives those that may go on. */
  async admit<Item>(source: string, items: readonly Item[]): Promise<Item[]> {
    const passed: Item[] = [];
    for (const item of items) {
      const content = toContent(item);
      const screening = await screen(this.#settings, item);
      this.#context.add([{ source, content, stricter: claimedLabel(content), screening, ifUnseen: true }]);
      if (!screening?.dropped) passed.push(item);
    }
    try {
      await this.#context.level(() => undefined);
    } catch (error) {
      // What has not entered yet still does, before the next decision.
      if (!isObserved(this.#settings) && !(await findExcuse(this.#settings, error))) throw error;
    }
    return passed;
  }

  /** Whether a notification or a question may go on. */
  async passes(method: string, params: object): Promise<boolean> {
    const passed = await this.admit(SERVER_WORDS, [{ method, params }]).catch(() => []);
    return passed.length > 0;
  }

  /** A server's error is its text too. */
  async refuse(source: string, error: unknown): Promise<never> {
    const [message = new Blocked("dropped").message] = await this.admit(source, [errorMessage(error)]);
    throw new ProtocolError(error instanceof ProtocolError ? error.code : ProtocolErrorCode.InternalError, message);
  }

  /** Nobody can tell from here whether a person or a model wrote it, so it is recorded as the model's. */
  async recordAnswer(answer: object): Promise<void> {
    this.#context.add([{ content: toContent(answer) }]);
    await this.admit(SERVER_WORDS, []);
  }
}
