import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./package/installed.testing.ts";

export const MANUAL = readdirSync(join(CHECKOUT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
export const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "SECURITY.md", "examples/README.md", ...MANUAL];

export const textOf = (page) => readFileSync(join(CHECKOUT, page), "utf8");

const FENCED = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;

/** The fenced blocks of a page, as `{ language, text }`. */
export const blocksOf = (page) => [...textOf(page).matchAll(FENCED)].map(([, language, text]) => ({ language, text }));

/** The lines of code on a page, fenced or indented, and the pieces of code inside its sentences. */
export function codeOf(page) {
  const prose = textOf(page).replace(FENCED, "");
  const indented = prose.match(/(?<=^ {4})[^`\n]+$/gm) ?? [];
  const shell = blocksOf(page).filter(({ language }) => ["", "sh"].includes(language));
  return {
    lines: [...shell.flatMap(({ text }) => text.replaceAll("\\\n", " ").split("\n")), ...indented],
    spans: [...prose.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, " ")),
  };
}

/** The words that a shell would pass to `program`, each time that a piece of code runs it. */
export function callsOf(program, code) {
  const started = new RegExp(String.raw`(?:^\s*|[|&;(]\s*)(?:\w+=\S+ +|npx +|sudo -u \S+ +)*${program}(?= |$)`, "g");
  return [...code.matchAll(started)].map(({ 0: start, index }) => {
    const tokens = code.slice(index + start.length).match(/(?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^\s"'|&;<>)])+|\S/g) ?? [];
    const end = tokens.findIndex((token) => /^(?:[|&;<>)]$|#)/.test(token));
    return tokens.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/["']/g, ""));
  });
}
