"use client";

import { useState } from "react";
import { Button } from "./button.tsx";
import { Check, Copy } from "./icons.tsx";

function CopyButton({ text, children = "Copy" }: { text: string; children?: string }) {
  const [copied, setCopied] = useState<string>();
  return (
    <Button size="small" onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
      {copied === text ? <Check /> : <Copy />}
      {copied === text ? "Copied" : children}
    </Button>
  );
}

export function Secret({ children }: { children: string }) {
  return (
    <div className="flex w-full items-center justify-between gap-3 rounded-md border bg-sunken py-1.5 pr-1.5 pl-3">
      <code data-testid="secret" className="select-all break-all">
        {children}
      </code>
      <CopyButton text={children} />
    </div>
  );
}
