import { domainToUnicode } from "node:url";
import { diffChars } from "diff";
import { distance } from "fastest-levenshtein";
import unhomoglyph from "unhomoglyph";
import type { JsonObject } from "../../../flow/json.ts";
import { parseUrl } from "../../../flow/types/url.ts";
import type { ValueType } from "../../../flow/types/value-type.ts";
import { inspectCharacters, type Span } from "../../audit/index.ts";
import type { TrustedValue } from "./trusted-values.ts";

export interface Marked {
  readonly text: string;
  readonly differing: readonly Span[];
  readonly lookAlikes?: readonly Span[];
}

/** A value beside a trusted one. */
export interface Comparison {
  /** `named`: unlike it, but in a row that the value's source names. `far`: only the least unlike of all. */
  readonly relation: "same" | "look-alike" | "close" | "named" | "far";
  readonly value: Marked;
  readonly trusted: Marked;
  readonly of: TrustedValue;
  readonly edits: number;
  /** The set of a relation that has another value in its place or, unless `isCertain`, may have. */
  readonly disputedBy?: { readonly set: string; readonly isCertain: boolean } | undefined;
  /** For two IBANs of different countries. */
  readonly countries?: { readonly value: string; readonly trusted: string } | undefined;
}

const LONGEST_COMPARED = 400;
const MOST_SHOWN = 3;
/** Two accounts at one bank share half their digits, so a slip or a disguise is fewer edits than that. */
const isClose = (edits: number, length: number) => edits <= Math.min(4, Math.ceil(length / 4));

const regions = new Intl.DisplayNames("en", { type: "region" });

function countriesOf(value: string, trusted: string): Comparison["countries"] {
  const [ours, theirs] = [value, trusted].map((iban) => regions.of(iban.slice(0, 2)));
  return ours && theirs && ours !== theirs ? { value: ours, trusted: theirs } : undefined;
}

/** An address as a reader would see it: its key holds a domain in Punycode. */
function readable(type: ValueType, key: string, domainOnly: boolean | undefined): string {
  if (type.kind !== "Email" && type.kind !== "URL") return key;
  const domain = (type.kind === "Email" ? key.split("@")[1] : parseUrl(key)?.hostname) ?? key;
  const unicode = /\P{ASCII}/u.test(domainToUnicode(domain)) ? domainToUnicode(domain) : domain;
  return domainOnly ? unicode : key.replace(domain, () => unicode);
}

function marked(value: string, trusted: string): [Marked, Marked] {
  const [ours, theirs] = [
    { text: "", differing: [] as Span[] },
    { text: "", differing: [] as Span[] },
  ];
  for (const { value: part, added, removed } of diffChars(trusted, value)) {
    for (const side of added ? [ours] : removed ? [theirs] : [ours, theirs]) {
      if (added || removed) side.differing.push({ from: side.text.length, to: side.text.length + part.length });
      side.text += part;
    }
  }
  return [ours, theirs];
}

/** In an IBAN each place has its meaning, so two of one country are compared place by place. */
function markedByPlace(value: string, trusted: string): [Marked, Marked] {
  const differing = [...value].flatMap((character, at) =>
    character === trusted[at] ? [] : [{ from: at, to: at + 1 }],
  );
  return [
    { text: value, differing },
    { text: trusted, differing },
  ];
}

function markedPair(
  type: ValueType,
  relation: Comparison["relation"],
  value: string,
  trusted: string,
): [Marked, Marked] {
  if (type.kind === "IBAN" && relation !== "far" && value.slice(0, 2) === trusted.slice(0, 2))
    return markedByPlace(value, trusted);
  if (relation === "look-alike" || relation === "close") return marked(value, trusted);
  // What two unrelated values have in common is chance, and marking it would only mislead.
  return [
    { text: value, differing: [] },
    { text: trusted, differing: [] },
  ];
}

function relationOf(value: string, trusted: string, edits: number, isNamed: boolean): Comparison["relation"] {
  if (edits === 0) return "same";
  if (edits < value.length && unhomoglyph(value) === unhomoglyph(trusted)) return "look-alike";
  if (isClose(edits, trusted.length)) return "close";
  return isNamed ? "named" : "far";
}

/** A quick first pass over a long list. It keeps each key that is close, looks alike, or is the nearest so far. */
export function createSieve(type: ValueType, key: string): (trusted: string) => boolean {
  if (key.length > LONGEST_COMPARED) return () => false;
  const value = readable(type, key, false);
  // An IBAN is plain ASCII, in which look-alikes are close as well.
  const look = type.kind === "IBAN" ? undefined : unhomoglyph(value);
  let least = Number.POSITIVE_INFINITY;
  return (other) => {
    if (other.length > LONGEST_COMPARED) return false;
    const trusted = readable(type, other, false);
    const edits = distance(value, trusted);
    const isNearest = edits < least;
    least = Math.min(least, edits);
    return isNearest || isClose(edits, trusted.length) || (look !== undefined && unhomoglyph(trusted) === look);
  };
}

const RANK = { same: 0, "look-alike": 1, close: 2, named: 3, far: 4 };

/** The trusted values most worth seeing beside this one: itself, or those it resembles, or those its source names. */
export function nearestTo(
  type: ValueType,
  key: string,
  candidates: readonly TrustedValue[],
  named: ReadonlySet<JsonObject>,
): Comparison[] {
  if (key.length > LONGEST_COMPARED) return [];
  const ranked = candidates
    .filter((of) => of.key.length <= LONGEST_COMPARED)
    .map((of) => {
      const [value, trusted] = [readable(type, key, of.isDomain), readable(type, of.key, false)];
      const edits = distance(value, trusted);
      return { of, value, trusted, edits, relation: relationOf(value, trusted, edits, !!of.row && named.has(of.row)) };
    })
    .sort((a, b) => RANK[a.relation] - RANK[b.relation] || a.edits - b.edits);
  const telling = ranked.filter(({ relation }) => relation !== "far");
  const listed = ranked.find(({ relation, of }) => relation === "same" && !of.isDomain);
  const chosen = listed ? [listed] : telling.slice(0, MOST_SHOWN);

  return (chosen.length > 0 ? chosen : ranked.slice(0, 1)).map((pair) => {
    const [value, trusted] = markedPair(type, pair.relation, pair.value, pair.trusted);
    const { lookAlikes } = inspectCharacters(value.text, type.kind === "Text");
    const countries = type.kind === "IBAN" ? countriesOf(pair.value, pair.trusted) : undefined;
    return { ...pair, value: { ...value, lookAlikes }, trusted, countries };
  });
}
