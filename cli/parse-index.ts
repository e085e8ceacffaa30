import { InvalidArgumentError } from "commander";

/** An event's number. A proposal and a version of a governed tree are known by theirs. */
export function parseIndex(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be the number of an event.");
  return Number(text);
}
