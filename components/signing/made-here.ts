import { useSyncExternalStore } from "react";

const NAME = "flowledger.newest-key";

/** A stolen login can put its own key in the waiting place. Only the browser knows which one it made itself. */
export const rememberMadeHere = (publicKey: string): void => localStorage.setItem(NAME, publicKey);

const neverChanges = () => () => undefined;

export function useMadeHere(publicKey: string): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => localStorage.getItem(NAME) === publicKey,
    () => false,
  );
}
