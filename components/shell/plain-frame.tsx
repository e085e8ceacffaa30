import type { ReactNode } from "react";
import { Wordmark } from "./wordmark.tsx";

/** For pages that are seen without signing in. */
export function PlainFrame({ children }: { children: ReactNode }) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col gap-6 px-4 pt-[14dvh] pb-10">
      <Wordmark />
      <div className="flex flex-col gap-4 rounded-xl border bg-surface p-6">{children}</div>
    </main>
  );
}
