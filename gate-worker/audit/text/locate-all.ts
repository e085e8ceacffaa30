import type { Json } from "../../../flow/json.ts";
import type { Pace } from "../../../ledger/log.ts";
import { findProgram, Threads } from "../../core/index.ts";
import type { Span } from "./characters.ts";
import { createLocator } from "./locate.ts";
import type { Search } from "./locating-thread.ts";

/** A shorter text is searched for one value in a few milliseconds. */
const LONG_TEXT = 32 * 1024;

const threads = new Threads<Search>({
  program: findProgram("locating-thread", import.meta.url),
  count: 2,
  patienceMs: 60_000,
});

/** Where each value first stands in a text. With the embedded database, pages share the gate's thread, so this never holds it. */
export async function locateAll(text: string, values: readonly Json[], pace: Pace): Promise<(Span | undefined)[]> {
  if (values.length === 0) return [];
  if (text.length > LONG_TEXT) return threads.run({ text, values }, { key: "pages" });
  const locate = createLocator(text);
  const spans: (Span | undefined)[] = [];
  for (const value of values) {
    spans.push(locate(value));
    await pace(0);
  }
  return spans;
}
