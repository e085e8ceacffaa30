"use client";

import { type ReactNode, useEffect, useRef } from "react";
import { UntrustedBlock } from "../ui/untrusted.tsx";

/** A source in a box, scrolled so that the mark at this place among its marks is in view. */
export function SourceText({ mark, children }: { mark: number; children: ReactNode }) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = frame.current?.querySelector("pre");
    const target = box?.querySelectorAll("mark")[mark];
    if (!box || !target) return;
    const below = target.getBoundingClientRect().bottom - box.getBoundingClientRect().bottom;
    if (below > 0) box.scrollTop += below + box.clientHeight / 2;
  }, [mark]);
  return (
    <div ref={frame}>
      <UntrustedBlock>{children}</UntrustedBlock>
    </div>
  );
}
