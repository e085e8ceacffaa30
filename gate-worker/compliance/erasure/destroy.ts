import { MAX_RANGES } from "../../../flow/events/compliance.ts";
import type { Body } from "../../../flow/events/event.ts";
import type { ContentRef } from "../../../flow/events/scalars.ts";
import type { Recorder } from "../../core/index.ts";

type Cause = Pick<Body<"content.erased">, "cause" | "order" | "system">;

const formatErasureList = (refs: readonly ContentRef[]): string =>
  refs.map(({ at, commitment }) => `${at} ${commitment}\n`).join("");

export function parseErasureList(text: string): ContentRef[] {
  return Array.from(text.matchAll(/^(\d+) (\S+)$/gm), ([, at, commitment = ""]) => ({ at: Number(at), commitment }));
}

/** Destroys content, and says in the same commit which events lost it, for caches and indexes to follow. */
export function destroy(recorder: Recorder, actor: string, cause: Cause, refs: readonly ContentRef[]): void {
  const parts: { items: number; events: [number, number][] }[] = [];
  for (const { at } of refs.toSorted((one, other) => one.at - other.at)) {
    const part = parts.at(-1);
    const range = part?.events.at(-1);
    if (part && range && at <= range[1] + 1) range[1] = at;
    else if (part && part.events.length < MAX_RANGES) part.events.push([at, at]);
    else parts.push({ items: 0, events: [[at, at]] });
    (parts.at(-1) as (typeof parts)[number]).items += 1;
  }
  recorder.erase(refs);
  // A purge needs no list, since the next one finds the same items due.
  const list = cause.cause === "retention" ? undefined : recorder.keep(formatErasureList(refs));
  for (const part of parts) recorder.append("content.erased", actor, { ...cause, ...part, list });
}
