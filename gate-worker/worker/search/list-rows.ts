import { listWrittenRows, openSheet, type Rows, readRow, readRows } from "../../../flow/content/list.ts";
import type { JsonObject } from "../../../flow/json.ts";
import type { Source } from "../../../flow/policy/policy.ts";
import { forEachInTurns, SHORT_LIST } from "../../core/index.ts";
import { MOST_CANDIDATES } from "./held-keys.ts";
import type { Sought } from "./keys.ts";
import { plain } from "./plain.ts";

const MOST_WORDS = 8;
const LONGEST_WORD = 40;

/** Each row is at least one candidate, so the index never looks further. It marks a longer list as partly indexed. */
export function readIndexedRows(source: Source, text: string): Rows {
  const rows: JsonObject[] = [];
  for (const row of readRows(source, text)) if (rows.push(row) > MOST_CANDIDATES) break;
  return rows;
}

/** A quick test that any spelling of the value passes: the text has each of its words, however they are grouped. */
function createSieve({ kind, spelling }: Sought): (text: string) => boolean {
  // An address in Punycode or with escapes is written with other letters.
  const isEncoded = /xn--|%/.test(spelling);
  // An amount's currency may be written as its sign, or not at all.
  const words = isEncoded ? [] : (spelling.match(kind === "amount" ? /\d+/g : /[\p{L}\p{N}]+/gu) ?? []);
  const patterns = words.slice(0, MOST_WORDS).map((word) => {
    const letters = [...word.replace(/^0+/, "")].slice(0, LONGEST_WORD);
    return new RegExp(letters.join("[^\\p{L}\\p{N}]*"), "iu");
  });
  return (text) => {
    const seen = plain(text);
    return patterns.every((pattern) => pattern.test(seen));
  };
}

/** The rows that could hold a value. Of a long list, only those are read as their types. */
export async function readLikelyRows(source: Source, text: string, sought: Sought): Promise<Rows> {
  const mayHold = text.length > SHORT_LIST ? createSieve(sought) : () => true;
  const rows: JsonObject[] = [];
  if (!mayHold(text)) return rows;
  const sheet = openSheet(source, text);
  await forEachInTurns(listWrittenRows(sheet), (written) => {
    if (mayHold(written.cells.join("\n"))) rows.push(readRow(sheet, written));
  });
  return rows;
}
