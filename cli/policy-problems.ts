import type { Problem } from "../flow/policy/problem.ts";
import { printable } from "../flow/wording.ts";
import type { PolicyFile } from "../gate-worker/agents/index.ts";

const SHOWN_BEFORE = 100;
const SHOWN_AFTER = 40;

/** Each problem as compilers print one: its place, its line with a mark under the column, and the hint. */
export function describeProblems({ path, text }: PolicyFile, problems: readonly Problem[]): string {
  const lines = text.split(/\r\n?|\n/);
  const described = problems.map(({ line, column, message, hint }) => {
    const start = Math.max(0, column - SHOWN_BEFORE);
    const excerpt = (lines[line - 1] ?? "").slice(start, column + SHOWN_AFTER).replaceAll("\t", " ");
    const mark = `${" ".repeat(column - 1 - start)}^ ${hint}`;
    return [`${path}:${line}:${column}: ${message}`, `  ${excerpt}`, `  ${mark}`].map(printable).join("\n");
  });
  return described.join("\n\n");
}
