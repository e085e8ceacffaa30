import type { Event } from "../../../../flow/events/event.ts";
import { createPace } from "../../../core/index.ts";
import type { ContentItem } from "../../../worker/index.ts";
import { type Shown, valueNamed } from "../../../worker/index.ts";
import { contentToText, type Excerpt, findExcerpts } from "../excerpt.ts";
import type { CallInput } from "./inputs.ts";
import type { SoughtValue } from "./sought.ts";

/** How long one page may read inputs. What is left is counted, and the page says so. */
const READING_MS = 3000;
const PAGE_INPUTS = 16;
const AROUND = 300;

/** Gives events' content as far as one reader may see it. */
export type ContentReader = (events: readonly Event[]) => Promise<(event: Event) => readonly ContentItem[]>;

/** Why an input was not searched. One is `unreported` if its call has no result on record. */
export type Omission = "hidden" | "erased" | "unreported" | "late";

export interface Searched {
  /** By a value's text, and then by the event of an input that holds it. */
  readonly excerpts: ReadonlyMap<string, ReadonlyMap<number, Excerpt>>;
  readonly omitted: ReadonlyMap<number, Omission>;
}

const OMISSIONS: Record<Exclude<Shown["state"], "shown">, Omission> = {
  hidden: "hidden",
  erased: "erased",
  lost: "erased",
};

/** Looks for each value in each input, newest first. */
export async function searchInputs(
  read: ContentReader,
  inputs: readonly CallInput[],
  sought: readonly SoughtValue[],
): Promise<Searched> {
  const excerpts = new Map(sought.map(({ text }) => [text, new Map<number, Excerpt>()]));
  const values = new Map(sought.map(({ text, value }) => [text, value]));
  const due = [...new Set(sought.length > 0 ? inputs.map(({ event }) => event) : [])].sort((a, b) => b.index - a.index);
  const omitted = new Map(due.map(({ index }): [number, Omission] => [index, "late"]));
  const pace = createPace();
  const deadline = performance.now() + READING_MS;
  for (let first = 0; first < due.length && performance.now() < deadline; first += PAGE_INPUTS) {
    const page = due.slice(first, first + PAGE_INPUTS);
    const itemsOf = await read(page.filter(({ type }) => type !== "call.decided"));
    for (const event of page) {
      const content = valueNamed(itemsOf(event), "content");
      if (content?.state !== "shown") {
        omitted.set(event.index, content ? OMISSIONS[content.state] : "unreported");
        continue;
      }
      const found = await findExcerpts(contentToText(content.content), [...values.values()], AROUND, pace);
      for (const [at, text] of [...values.keys()].entries()) {
        if (found[at]) excerpts.get(text)?.set(event.index, found[at]);
      }
      omitted.delete(event.index);
    }
  }
  return { excerpts, omitted };
}

export function countOmissions({ omitted }: Searched, inputs: readonly CallInput[]): Record<Omission, number> {
  const counts = { hidden: 0, erased: 0, unreported: 0, late: 0 };
  for (const { event } of inputs) {
    const omission = omitted.get(event.index);
    if (omission) counts[omission]++;
  }
  return counts;
}
