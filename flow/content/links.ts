import { LinkifyIt } from "linkify-it";
import tlds from "tlds" with { type: "json" };
import { bare, bareLink, listSpans } from "../types/prose.ts";

const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyIP: true, fuzzyEmail: false, urlAuth: true, tlds });

const MAY_HOLD_LINK = /[.:][^.:]|\/\//;
/** Starts that some clients follow wherever they stand and whatever comes after, though the library does not. */
const LINK_START = /(?:https?|ftp):[/\\]|(?<![\p{L}\p{N}./@-])(?:www\.|[a-z][a-z\d+]{0,30}:\/\/|mailto:)/giu;
/** The target of a Markdown or HTML link, which needs no dot or slash. */
const MARKED_TARGET = /(?:\]\(|\]:(?=\s{0,8}\/\/)|\b(?:href|src)\s{0,8}=)[\s"'<]{0,8}([^\s"'<>]+)/gi;
/** Only this plain: `a.org?q=x@b.org` is a valid address too, and clients make a link of it. */
const PLAIN_ADDRESS = /^(?!www\.)[\w.+'-]+@[a-z\d.-]+$/i;
/** A span past either bound is not searched. It is returned behind a backslash, so it is no URL and matches nothing. */
const LONGEST_SPAN = 2048;
const MOST_STARTS_PER_SPAN = 8;

/** Whatever a chat client or a mail reader could make a link of, as written and each once. An address is not one. */
export function linksIn(text: string): string[] {
  const links = new Set<string>();
  for (const span of new Set(listSpans(text))) {
    if (MAY_HOLD_LINK.test(span)) for (const link of linksInSpan(span)) links.add(link);
  }
  for (const [, target = ""] of text.matchAll(MARKED_TARGET)) {
    if (!target.startsWith("#")) links.add(bareLink(target));
  }
  links.delete("");
  return [...links];
}

function linksInSpan(span: string): string[] {
  if (span.length > LONGEST_SPAN) return [`\\${span}`];
  if (PLAIN_ADDRESS.test(bare(span))) return [];
  const starts = [...span.matchAll(LINK_START)];
  if (starts.length > MOST_STARTS_PER_SPAN) return [`\\${span}`];
  const links = starts.map((start) => bareLink(span.slice(start.index)));
  // The library sees no bare domain just after these marks, and clients do.
  const pieces = starts.length === 0 && !span.includes("/") ? span.split(/_|:(?!\d)|\.{2,}/) : [span];
  for (const piece of pieces) {
    for (const match of linkify.match(piece.replace(/^[_:./@-]+/, "")) ?? []) links.push(bareLink(match.raw));
  }
  return links;
}
