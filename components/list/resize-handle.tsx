"use client";

import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { WIDTHS } from "./columns.ts";
import { clampWidth } from "./table-address.ts";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

interface ResizeHandleProps {
  name: string;
  /** Absent while the column is as wide as its content. */
  width: number | undefined;
  onResize(width: number): void;
  /** The pointer or the key is released. */
  onDone(): void;
  onReset(): void;
}

const measure = (handle: Element) => Math.round(handle.closest("th")?.getBoundingClientRect().width ?? 0);

/** A header's right edge. TanStack's own handler starts from a declared width, and most columns here have none. */
export function ResizeHandle({ name, width, onResize, onDone, onReset }: ResizeHandleProps) {
  const [measured, setMeasured] = useState(WIDTHS.minSize);
  const leftEdge = useRef(0);

  function grab(event: PointerEvent) {
    // Or else the browser would start to drag the header.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    leftEdge.current = event.clientX - measure(event.currentTarget);
  }
  function follow({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (currentTarget.hasPointerCapture(pointerId)) onResize(clampWidth(clientX - leftEdge.current));
  }
  function press(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (step) onResize(clampWidth((width ?? measure(event.currentTarget)) + step));
    else if (event.key === "Enter") onReset();
    else return;
    event.preventDefault();
  }

  return (
    <hr
      tabIndex={0}
      aria-orientation="vertical"
      aria-label={`Width of ${name}`}
      aria-valuenow={width ?? measured}
      aria-valuemin={WIDTHS.minSize}
      aria-valuemax={WIDTHS.maxSize}
      title="Drag, or use the arrow keys. A double click or Enter resets."
      onFocus={({ currentTarget }) => setMeasured(measure(currentTarget))}
      onPointerDown={grab}
      onPointerMove={follow}
      onLostPointerCapture={onDone}
      onKeyDown={press}
      onKeyUp={onDone}
      onBlur={onDone}
      onDoubleClick={onReset}
      className="-outline-offset-2 absolute inset-y-1.5 right-0 h-auto w-2 cursor-col-resize touch-none border-transparent border-t-0 border-r-2 hover:border-accent! group-hover/head:border-line-strong print:hidden"
    />
  );
}
