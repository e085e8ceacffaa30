"use client";

import type { ReactNode } from "react";
import { useEffect, useRef } from "react";
import { buttonClass } from "./button.tsx";

/** A button that opens a small panel. A click outside it, Escape, or sending its form closes it. */
export function Menu({ label, children }: { label: ReactNode; children: ReactNode }) {
  const menu = useRef<HTMLDetailsElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const close = () => menu.current?.removeAttribute("open");
    const closeIfOutside = ({ target }: Event) => menu.current?.contains(target as Node) || close();
    function closeOnEscape({ key }: KeyboardEvent) {
      if (key !== "Escape") return;
      close();
      menu.current?.querySelector("summary")?.focus();
    }
    document.addEventListener("pointerdown", closeIfOutside, { signal });
    document.addEventListener("focusin", closeIfOutside, { signal });
    menu.current?.addEventListener("keydown", closeOnEscape, { signal });
    menu.current?.addEventListener("submit", close, { signal });
    return () => listening.abort();
  }, []);

  return (
    <details ref={menu} className="sm:relative print:hidden">
      <summary className={buttonClass({ className: "list-none" })}>{label}</summary>
      <div className="absolute z-30 mt-1 flex flex-col gap-3 rounded-lg border bg-surface p-3 shadow-lg max-sm:inset-x-4 sm:right-0 sm:w-72">
        {children}
      </div>
    </details>
  );
}
