import type { Body, EventType } from "../../../../flow/events/event.ts";
import type { Governance } from "../../../../flow/governance/state.ts";

/** What a sentence can draw on beyond the event's body. None of it is content, but for people's names. */
export interface Telling {
  readonly governance: Governance;
  /** Named so as to begin a sentence. */
  readonly actor: string;
  /** The tool of the call that an outcome or a signature belongs to. */
  readonly tool: string | null;
  name(principal: string): string;
}

/** A type that has none, or whose sentence gives nothing, is told by its schema's description. */
export type Sentences = { readonly [Type in EventType]?: (body: Body<Type>, telling: Telling) => string | undefined };

const both = new Intl.ListFormat("en", { type: "conjunction" });

export const joinWithAnd = (items: Iterable<string>): string => both.format(items);

export const some = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
