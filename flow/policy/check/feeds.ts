import type { Feed } from "../policy.ts";
import { didYouMean } from "../problem.ts";
import type { Written } from "../syntax/read.ts";
import type { Scope } from "./declarations.ts";

/** The `feed` statements, by their lists. */
export function checkFeeds(statements: readonly Written[], { sources, problems }: Scope): Map<string, Feed> {
  const feeds = new Map<string, Feed>();
  for (const { syntax, line, text } of statements) {
    if (syntax.kind !== "feed") continue;
    const { list, add, remove, change } = syntax;
    const source = sources.get(list.text);
    if (source?.kind !== "list") {
      const lists = [...sources.values()].filter(({ kind }) => kind === "list").map(({ name }) => name);
      problems.add(list, `\`${list.text}\` is not a list.`, didYouMean(list.text, lists) ?? "Declare it with `list`.");
      continue;
    }
    if (feeds.has(list.text))
      problems.add(list, `\`${list.text}\` has a \`feed\` already.`, "Join the two with `and`.");
    for (const column of change.filter(({ text: name }) => !source.fields.has(name))) {
      const hint = didYouMean(column.text, source.fields.keys()) ?? "Name one of its columns.";
      problems.add(column, `\`${list.text}\` has no column \`${column.text}\`.`, hint);
    }
    feeds.set(list.text, { line, text, add, remove, change: [...new Set(change.map((column) => column.text))] });
  }
  return feeds;
}
