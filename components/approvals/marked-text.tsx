import type { ReactNode } from "react";
import { counted, formatCount, listed } from "../../flow/wording.ts";
import type { Characters, Oddity, Span } from "../../gate-worker/audit/index.ts";
import { Notice } from "../ui/notice.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

interface MarkedTextProps {
  text: string;
  highlights?: readonly Span[];
  lookAlikes?: readonly Span[];
}

const HIDDEN = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]+/gu;
const MOST_BADGES = 2000;

/** A badge for each of a million hidden characters would freeze the page, so then each run becomes one plain sign. */
const drawable = (text: string) =>
  (text.match(HIDDEN)?.length ?? 0) > MOST_BADGES ? text.replace(HIDDEN, "\uFFFD") : text;

const covers = (spans: readonly Span[], at: number) => spans.some(({ from, to }) => from <= at && at < to);

function pieces(
  text: string,
  { from, to }: Span,
  spans: readonly Span[],
  draw: (piece: Span, isIn: boolean) => ReactNode,
) {
  const inner = spans.flatMap((span) => [span.from, span.to]).filter((at) => at > from && at < to);
  const cuts = [...new Set([from, ...inner, Math.min(to, text.length)])].sort((a, b) => a - b);
  return cuts
    .slice(0, -1)
    .map((start, place) => draw({ from: start, to: cuts[place + 1] ?? to }, covers(spans, start)));
}

/** The whole of a text, in order. Marks only decorate it, so no mark can add to it or leave a part out. */
export function MarkedText({ text, highlights = [], lookAlikes = [] }: MarkedTextProps) {
  const withLookAlikes = (stretch: Span) =>
    pieces(text, stretch, lookAlikes, ({ from, to }, isLookAlike) =>
      isLookAlike ? (
        <span
          key={from}
          title="A look-alike character"
          className="rounded-xs bg-danger-soft text-danger underline decoration-wavy"
        >
          {text.slice(from, to)}
        </span>
      ) : (
        <Untrusted key={from}>{drawable(text.slice(from, to))}</Untrusted>
      ),
    );
  return pieces(text, { from: 0, to: text.length }, highlights, (stretch, isHighlighted) =>
    isHighlighted ? (
      <mark key={stretch.from}>{withLookAlikes(stretch)}</mark>
    ) : (
      <span key={stretch.from}>{withLookAlikes(stretch)}</span>
    ),
  );
}

const ODDITIES_LISTED = 6;

function effectOf({ kind, looksLike }: Oddity): string {
  if (kind === "look-alike") return `passes for “${looksLike}”`;
  return kind === "direction" ? "changes the order in which text is drawn" : "is invisible";
}

export function CharacterWarning({ characters, subject }: { characters: Characters; subject: string }) {
  const { oddities, spelled } = characters;
  if (oddities.length === 0 && spelled === undefined) return null;
  const kinds = new Set(oddities.map(({ kind }) => (kind === "look-alike" ? kind : "hidden")));
  if (spelled !== undefined) kinds.add("hidden");
  return (
    <Notice tone="warning" title={`${subject} holds ${listed(kinds)} characters`}>
      <ul className="text-[13px]">
        {spelled !== undefined && (
          <li>
            Invisible characters, which a model can read, spell <q className="font-mono">{spelled}</q>
          </li>
        )}
        {oddities.slice(0, ODDITIES_LISTED).map((oddity) => (
          <li key={oddity.name}>
            <code>{oddity.name}</code> {effectOf(oddity)}
            {oddity.count > 1 && ` (${formatCount(oddity.count)} times)`}
          </li>
        ))}
        {oddities.length > ODDITIES_LISTED && (
          <li>and {counted(oddities.length - ODDITIES_LISTED, "other such character")}</li>
        )}
      </ul>
    </Notice>
  );
}
