// An idempotency key that says when it was made. The form is our own, so that no key of an earlier client has it by
// chance: a UUID of version 7, for example, may be the id of an order that is months old.

const DATED_KEY = /^flowledger-(\d{1,12})-/;

/** `time` is in milliseconds. */
export const dateKey = (time: number, unique: string): string => `flowledger-${Math.floor(time / 1000)}-${unique}`;

/** In milliseconds. */
export function readKeyDate(key: string): number | undefined {
  const seconds = DATED_KEY.exec(key)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}
