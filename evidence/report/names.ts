import { CONSOLE, principalKind } from "../../flow/events/scalars.ts";
import type { Words } from "./report.ts";

export const ERASED = "(erased)";
export const LOST = "(lost in recovery)";

export const SHORT_ID = 8;

/** Whom runs act for is never named: those are customers as often as staff. */
export function principalName({ names }: Words, principal: string): string {
  if (principal === CONSOLE) return "The console";
  const name = names[principal];
  const id = principal.slice(0, SHORT_ID);
  if (name === undefined) return `Person ${id}`;
  if (principalKind(principal) === "key") return `Key “${name ?? `${id} ${ERASED}`}”`;
  return name ?? `Person ${id} ${ERASED}`;
}

export function versionName({ names }: Words, pseudonym: string | null): string {
  return pseudonym === null ? "(not stated)" : (names[pseudonym] ?? ERASED);
}

/** Empty for an event that has no reason. */
export function quotedReason({ reasons }: Words, event: number): string {
  const reason = reasons[event];
  return reason === null ? ERASED : (reason ?? "");
}
