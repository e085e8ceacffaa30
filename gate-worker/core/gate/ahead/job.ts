import type { Transcribed } from "../../../../flow/content/fit.ts";
import type { Event, RunEventType } from "../../../../flow/events/event.ts";
import type { Governance } from "../../../../flow/governance/state.ts";
import type { Json, JsonObject } from "../../../../flow/json.ts";
import type { Script } from "./script.ts";

/** The part of governance that one key's commands on one system look at. */
export interface GovernancePart extends Pick<Governance, "index" | "settings" | "systems" | "keys"> {
  readonly adoptions: readonly { readonly index: number; readonly version: number }[];
  /** By digest, the version of the rules that each policy is read under. */
  readonly policies: ReadonlyMap<string, number>;
}

/** Where a script stands. What is large is named by a number that the thread keeps it under, and fetched if it must. */
export interface Setting {
  readonly family: number;
  readonly events: number;
  readonly room: number;
  readonly governance: GovernancePart;
  readonly lists: ReadonlyMap<string, number>;
  readonly actor: string;
  readonly time: string;
}

export type Job =
  | { readonly kind: "examine"; readonly setting: Setting; readonly script: Script }
  | { readonly kind: "index"; readonly setting: Setting; readonly run: string }
  | { readonly kind: "hash"; readonly contents: readonly Json[] }
  | { readonly kind: "pin" | "fit"; readonly content: Json }
  | { readonly kind: "fit-arguments"; readonly transcribed: Transcribed }
  | { readonly kind: "forget" };

/** What a thread can ask the gate's thread while it works. Each answer is small, or is one value. */
export interface Supply {
  /** The next few, with their small contents. */
  events(from: number): { events: Event<RunEventType>[]; contents: Map<string, Json> };
  has(commitment: string): boolean;
  content(commitment: string): Json | undefined;
  /** The next few. None after the last. */
  rows(list: string, from: number): readonly JsonObject[];
  policy(digest: string): string;
}
