import type { Event } from "../../../../flow/events/event.ts";
import type { Json } from "../../../../flow/json.ts";
import { isUntrusted } from "../../../../flow/label.ts";
import { createPace } from "../../../core/index.ts";
import { readShownContent, valueNamed } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { listSought } from "../cause/sought.ts";
import { contentToText, findExcerpts } from "../excerpt.ts";
import type { History } from "./history.ts";
import { argumentId, type GraphNode } from "./node.ts";
import type { Appearance } from "./run-view.ts";

const AROUND = 300;
/** For the picked argument: the newest untrusted sources of the whole run and as many trusted ones, each to its end. */
const SOURCES_FOR_PICKED = 256;
/** While no argument is picked: the start of each source that is drawn. */
const GLANCE = 16_384;
const PAGE_SOURCES = 32;

type Call = Event<"call.decided">;

interface Literal {
  readonly id: string;
  readonly index: number;
  readonly values: readonly Json[];
}

/** The arguments that a model wrote, and that the reader may see. What the gate computed has its real path. */
async function literalsIn({ services, reader }: Inquiry, { opened, graph }: History, calls: readonly Call[]) {
  const itemsOf = await readShownContent(services, calls, () => reader.clearance(opened.body.system));
  return calls.flatMap((call) =>
    call.body.arguments.flatMap(({ value: handle }, position): Literal[] => {
      const isWritten =
        handle === undefined || ["written", "reply", "returned"].includes(graph.get(String(handle))?.title ?? "");
      const value = itemsOf(call)[position]?.value;
      if (!isWritten || value?.state !== "shown") return [];
      const values = listSought(value.content).values.flatMap((sought) => (sought.isQuoted ? [] : [sought.value]));
      return [{ id: argumentId(call.index, position), index: call.index, values }];
    }),
  );
}

/** Where these events' arguments stand in earlier sources. Hidden content is not even read for it. */
export async function appearancesIn(
  inquiry: Inquiry,
  history: History,
  events: readonly Event[],
  picked: GraphNode | undefined,
): Promise<Appearance[]> {
  const { services, reader } = inquiry;
  const calls = events.filter((event) => event.type === "call.decided");
  const literals = await literalsIn(inquiry, history, calls);
  const listSources = (areUntrusted: boolean) =>
    history.events.filter(({ index }) => {
      const node = history.graph.get(String(index));
      return node?.kind === "source" && isUntrusted(node.label) === areUntrusted;
    });
  const untrusted = listSources(true);
  // That the prompt holds the value too is what clears a document.
  const before = (picked?.kind === "argument" ? [untrusted, listSources(false)] : []).flatMap((sources) =>
    sources.filter(({ index }) => index < (picked?.index ?? 0)).slice(-SOURCES_FOR_PICKED),
  );
  const drawn = new Set(events);
  const sources = [...new Set([...before, ...untrusted.filter((event) => drawn.has(event))])];

  const pace = createPace();
  const found = new Map<string, Appearance>();
  for (let first = 0; first < sources.length && literals.length > 0; first += PAGE_SOURCES) {
    const page = sources.slice(first, first + PAGE_SOURCES);
    const itemsOf = await readShownContent(services, page, () => reader.clearance(history.opened.body.system));
    for (const source of page) {
      const content = valueNamed(itemsOf(source), "content");
      if (content?.state !== "shown") continue;
      const text = contentToText(content.content);
      const isGlancedAt = drawn.has(source) && untrusted.includes(source);
      const sought = literals.filter(({ id, index }) => index >= source.index && (id === picked?.id || isGlancedAt));
      const searched = picked?.kind === "argument" ? text : text.slice(0, GLANCE);
      const excerpts = await findExcerpts(
        searched,
        sought.flatMap(({ values }) => values),
        AROUND,
        pace,
      );
      for (const { id, values } of sought) {
        const isPicked = id === picked?.id;
        const excerpt = excerpts.splice(0, values.length).find(Boolean);
        const appearance = { argument: id, source: String(source.index), excerpt: (isPicked && excerpt) || null };
        if (excerpt) found.set(`${id} ${source.index}`, appearance);
      }
    }
  }
  return [...found.values()];
}
