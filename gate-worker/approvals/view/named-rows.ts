import type { JsonObject } from "../../../flow/json.ts";
import { normalised } from "../../../flow/types/unicode.ts";
import { forEachInTurns } from "../../core/index.ts";

/** A value that more rows share, such as a country, points to none of them. */
const MOST_SHARING = 3;
const SHORTEST_NAME = 4;

const wordsOf = (text: string): string[] =>
  normalised(text, "NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** The rows of a list that a text names, by any of their cells. Whoever wrote the text chose which those are. */
export async function namedRows(rows: readonly JsonObject[], text: string): Promise<JsonObject[]> {
  const words = wordsOf(text);
  const [known, spaced] = [new Set(words), ` ${words.join(" ")} `];
  const byCell = new Map<string, JsonObject[]>();
  await forEachInTurns(rows, (row) => {
    for (const cell of Object.values(row)) {
      const parts = typeof cell === "string" && cell.length >= SHORTEST_NAME ? wordsOf(cell) : [];
      if (parts.length === 0 || !parts.every((part) => known.has(part))) continue;
      const phrase = ` ${parts.join(" ")} `;
      const sharing = byCell.get(phrase) ?? [];
      sharing.push(row);
      byCell.set(phrase, sharing);
    }
  });
  const named = [...byCell].filter(([phrase, sharing]) => sharing.length <= MOST_SHARING && spaced.includes(phrase));
  return [...new Set(named.flatMap(([, sharing]) => sharing))];
}
