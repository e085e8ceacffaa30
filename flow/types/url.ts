const LONGEST_URL = 8192;
/** The 253 characters of a domain name, and a port. */
const LONGEST_AUTHORITY = 260;
const SCHEME = /^https?:\/\//i;
/** Parsers disagree on where the host ends once any of these is in a URL. */
const AMBIGUOUS = /[\s\\\p{C}]/u;
const HOST = /^(?:[a-z\d_-]+(?:\.[a-z\d_-]+)*\.?|\[[a-f\d:]+\])$/;

export const hasScheme = (text: string): boolean => SCHEME.test(text);

/** The standard would also read a word as a host, and "1.5" as an IPv4 address. */
function isBareHost(authority: string): boolean {
  const labels = authority.replace(/:\d+$/, "").split(".");
  if (labels.some((label) => label === "" || label.includes(":"))) return false;
  return /^\d/.test(labels.at(-1) ?? "") ? labels.length === 4 : labels.length > 1;
}

/** An http(s) URL, or a dotted host with an optional path, as the WHATWG URL standard reads it. */
export function parseUrl(text: string): URL | undefined {
  if (text.length > LONGEST_URL || AMBIGUOUS.test(text)) return undefined;
  const authority = text.replace(SCHEME, "").split(/[/?#]/, 1)[0] ?? "";
  if (authority === "" || authority.length > LONGEST_AUTHORITY || authority.includes("@")) return undefined;
  if (!hasScheme(text) && !isBareHost(authority)) return undefined;
  const absolute = hasScheme(text) ? text : `https://${text}`;
  if (!URL.canParse(absolute)) return undefined;
  const url = new URL(absolute);
  return HOST.test(url.hostname) ? url : undefined;
}

/** Without the scheme, since people name a site without one. */
export function urlKey(url: URL): string {
  const rest = url.href.slice(url.origin.length);
  return url.host + (rest === "/" ? "" : rest);
}

export function normalUrl(text: string): string | undefined {
  const written = text.trim();
  const url = parseUrl(written);
  const normal = url && (hasScheme(written) ? url.href : urlKey(url));
  // Escaping can make it longer than a URL may be, and what is returned must itself have the type.
  return normal === undefined || normal === written || parseUrl(normal) ? normal : undefined;
}
