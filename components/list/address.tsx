"use client";

import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { createContext, type ReactNode, startTransition, use, useOptimistic, useTransition } from "react";
import { mayHoldContent } from "../../gate-worker/audit/browser.ts";
import { useInZone } from "../time/time-zone.tsx";
import { ProgressBar } from "../ui/link.tsx";

/** A parameter that is null or empty is removed. */
export type Changes = Readonly<Record<string, string | number | null>>;

export const FIRST_PAGE: Changes = { before: null, after: null, last: null, row: null };

/** Leaves a pin and a sample behind. */
export const NEW_VIEW: Changes = { ...FIRST_PAGE, at: null, seed: null, size: null, by: null };

/** Values of content must not stand in an address, where a browser's history and a proxy's log would keep them. */
async function seal(q: string): Promise<string> {
  const response = await fetch("/views/seal", { method: "POST", body: new URLSearchParams({ q }) });
  // The login has ended, which the page will say.
  if (response.redirected) return "";
  return (await response.json()).query;
}

interface Address {
  readonly parameters: URLSearchParams;
  readonly isPending: boolean;
  hrefWith(changes: Changes): string;
  /** Asks the server for the changed view. */
  go(changes: Changes): void;
  ask(query: string): void;
  /** For what the browser can draw by itself, such as the chosen row. */
  note(changes: Changes): void;
}

const AddressContext = createContext<Address | null>(null);

interface AddressProps {
  children: ReactNode;
  /** The query on the screen, for a page with a default period. Each address made here then has one, even an empty one. */
  spelledQuery?: string | undefined;
}

/** All of a list's state is in the address, so a view can be bookmarked, sent, and gone back to. */
export function AddressProvider({ children, spelledQuery }: AddressProps) {
  const router = useRouter();
  const path = usePathname();
  const inZone = useInZone();
  // The router takes a moment to follow the address, and the next key may come sooner than that.
  const [search, expectSearch] = useOptimistic(useSearchParams().toString());
  const parameters = new URLSearchParams(search);
  if (spelledQuery !== undefined && !parameters.has("q")) parameters.set("q", spelledQuery);
  const [isPending, startNavigation] = useTransition();

  function searchWith(changes: Changes): string {
    const changed = new URLSearchParams(parameters);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") changed.delete(name);
      else changed.set(name, String(value));
    }
    if (spelledQuery !== undefined && !changed.has("q")) changed.set("q", "");
    return changed.toString();
  }
  const hrefWith = (changes: Changes) => inZone([path, searchWith(changes)].filter(Boolean).join("?"));
  const go = (changes: Changes) => startNavigation(() => router.push(hrefWith(changes), { scroll: false }));
  function ask(query: string) {
    const q = query.trim();
    if (mayHoldContent(q)) startNavigation(async () => go({ ...NEW_VIEW, q: await seal(q) }));
    else go({ ...NEW_VIEW, q });
  }
  const note = (changes: Changes) =>
    startTransition(() => {
      expectSearch(searchWith(changes));
      window.history.replaceState(null, "", hrefWith(changes));
    });

  return (
    <AddressContext value={{ parameters, isPending, hrefWith, go, ask, note }}>
      {isPending && <ProgressBar />}
      {children}
    </AddressContext>
  );
}

export function useAddress(): Address {
  const address = use(AddressContext);
  if (!address) throw new Error("A list's parts need an AddressProvider around them.");
  return address;
}
