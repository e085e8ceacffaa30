/** Dots alone would be a step in a path, not a name. */
export const normalSlug = (text: string): string | undefined =>
  /^(?!\.+$)[\w.-]{1,255}$/.test(text) ? text : undefined;

/** The words of a text and the parts of its paths and links, so `acme/site.git` offers `acme` and `site`. */
export function* listSlugs(text: string): Generator<string> {
  for (const [part] of text.matchAll(/\.?[\p{L}\p{M}\p{N}_-]+(?:\.[\p{L}\p{M}\p{N}_-]+)*/gu)) {
    yield part;
    if (part.endsWith(".git")) yield part.slice(0, -".git".length);
  }
}
