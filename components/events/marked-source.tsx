"use client";

import type { ContentItem } from "../../gate-worker/worker/index.ts";
import { useRevealed } from "../content/reveal.tsx";
import { ShownValue, textOfContent } from "../content/shown-value.tsx";
import { Untrusted, UntrustedBlock } from "../ui/untrusted.tsx";
import { excerptAround } from "./excerpt.ts";

/** An input, with a value marked where it appears in it. Either may still be hidden. */
export function MarkedSource({ source, sought }: { source: ContentItem; sought: ContentItem | undefined }) {
  const revealed = useRevealed();
  const [text, literal] = [revealed(source), sought && revealed(sought)];
  if (text.state === "hidden") return null;
  const excerpt =
    text.state === "shown" &&
    literal?.state === "shown" &&
    excerptAround(textOfContent(text.content, 2), textOfContent(literal.content));
  if (!excerpt) return <ShownValue value={text} />;
  return (
    <UntrustedBlock>
      <Untrusted>{excerpt.before}</Untrusted>
      <mark>
        <Untrusted>{excerpt.found}</Untrusted>
      </mark>
      <Untrusted>{excerpt.after}</Untrusted>
    </UntrustedBlock>
  );
}
