import clsx from "clsx";
import type { ReactNode } from "react";

/** Characters that draw nothing or reorder their neighbours. Tabs and line breaks are left as they are. */
const UNSEEN = /((?:(?![\t\n\r]|\uFE0F)[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}])+)/u;

const codeOf = (character: string) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Later ones are written in brackets. An element for each of many thousands would keep the page from opening. */
const MOST_MARKS = 500;

function describeUnseen(run: string): string {
  const characters = [...run];
  return characters.length > 3 ? `${characters.length} hidden characters` : characters.map(codeOf).join(" ");
}

function showUnseen(text: string): ReactNode[] {
  const parts = text.split(UNSEEN);
  const rest = parts.splice(2 * MOST_MARKS + 1).map((part, place) => (place % 2 ? part : `⟦${describeUnseen(part)}⟧`));
  let offset = 0;
  const marked = parts.map((part, place) => {
    offset += part.length;
    if (place % 2 === 0) return part;
    return (
      <span
        key={offset}
        title="Hidden characters"
        className="mx-px rounded-xs bg-danger-soft px-0.5 font-mono text-[0.8em] text-danger"
      >
        {describeUnseen(part)}
      </span>
    );
  });
  return rest.length > 0 ? [...marked, rest.join("")] : marked;
}

/** Text that someone else wrote. It stays text, cannot reorder what is around it, and hides nothing. */
export function Untrusted({ children, className }: { children: string; className?: string }) {
  return <bdi className={clsx("wrap-anywhere", className)}>{showUnseen(children)}</bdi>;
}

/** The same for a document or a prompt. Children that are not text, such as a `mark`, are drawn as they are. */
export function UntrustedBlock({ children }: { children: ReactNode }) {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
      tabIndex={0}
      className="wrap-anywhere max-h-96 overflow-y-auto whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-xs leading-relaxed print:max-h-none"
    >
      {typeof children === "string" ? <Untrusted>{children}</Untrusted> : children}
    </pre>
  );
}
