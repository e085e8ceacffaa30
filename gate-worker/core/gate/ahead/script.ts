import type { Intent } from "../../../../flow/decide/command.ts";
import type { Draft, Event } from "../../../../flow/events/event.ts";
import type { Json } from "../../../../flow/json.ts";
import type { RefusalCode } from "../../../../flow/refusal.ts";
import type { Operation } from "../../../../flow/wire/operation.ts";
import type { HashedContent } from "../../../../ledger/log.ts";
import type { Reading } from "../counting.ts";

/** Content that a write stores, named for the method of `Session` that asks for it. */
export type Piece =
  | { readonly kind: "commit"; readonly content: Json; readonly salt?: string | undefined }
  | { readonly kind: "keep"; readonly content: Json }
  | { readonly kind: "compute"; readonly run: string; operation: Operation; operands: readonly number[] }
  | { readonly kind: "restate"; readonly commitment: string; readonly salt: string };

export interface Step {
  readonly run: string;
  readonly intent: Intent;
}

/**
 * What a write would do, noted without looking at its content. A step names a new piece by `namePiece`, and the event
 * of an earlier step by `nameStep`, since neither has its commitment or its index yet.
 */
export interface Script {
  readonly pieces: readonly Piece[];
  readonly steps: readonly Step[];
}

/** No commitment and no declared name has a NUL in it. */
export const namePiece = (place: number): string => `\0${place}`;
export const findPiece = (name: string): number | undefined => (name[0] === "\0" ? Number(name.slice(1)) : undefined);

/** It is its own inverse. No event has a negative index. */
export const nameStep = (place: number): number => -1 - place;

export interface HashedPiece extends HashedContent {
  /** As the family counts it. */
  readonly size: number;
  /** Only if the piece did not bring it. */
  readonly content?: Json | undefined;
}

export interface ExaminedStep {
  /** The step with its commitments, as JSON. The facts are of this step and no other. */
  readonly text: string;
  readonly facts?: object | undefined;
  readonly reading?: Reading | undefined;
  /** If the thread had to decide it to examine a later step: what it came to. */
  readonly outcome?: string | undefined;
}

export interface Examined {
  readonly pieces: readonly HashedPiece[];
  readonly steps: readonly ExaminedStep[];
}

/** An error loses its class on the way from a thread. */
export interface Refused {
  readonly refusal: { readonly code: RefusalCode; readonly message: string };
}

/** The index that a thread gives the write's first event. No log gets so long, so any such number in a fact is one. */
export const PROVISIONAL = 2 ** 50;

/** All of a command's events that the facts of a later command can depend on. */
export const describeOutcome = (events: readonly (Draft | Event)[]): string =>
  events.map(({ type, body }) => (type === "call.decided" ? `${body.verdict} ${body.mode}` : type)).join();
