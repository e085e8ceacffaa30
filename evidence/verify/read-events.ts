import { type Event, findEventFault } from "../../flow/events/event.ts";
import { canonicalJson } from "../../ledger/format/canonical-json.ts";
import { MAX_LEAF_BYTES } from "../../ledger/format/leaf.ts";
import { Flaw, type PackFiles } from "../archive/files.ts";
import { readLines } from "../archive/read-text.ts";
import { isEventsFile } from "../pack/manifest.ts";

export interface EventPage {
  readonly path: string;
  readonly leaves: readonly { readonly event: Event; readonly text: string }[];
}

/** A pack's events in the order of its files, each well-formed and none yet known to be in the tree. */
export async function* readEvents(
  files: PackFiles,
  progress: (done: number, total: number) => void,
): AsyncGenerator<EventPage> {
  const paths = [...files.keys()].filter(isEventsFile).sort();
  const total = paths.reduce((bytes, path) => bytes + (files.get(path)?.bytes ?? 0), 0);
  let done = 0;
  for (const path of paths) {
    let line = 0;
    for await (const texts of readLines(files, path, MAX_LEAF_BYTES)) {
      const leaves = texts.map((text) => {
        line += 1;
        done += text.length + 1;
        const event = parseEvent(text);
        if (typeof event === "string") throw new Flaw(path, `has no event on line ${line}: ${event}.`);
        return { event, text };
      });
      yield { path, leaves };
      progress(done, total);
    }
  }
}

/** The event, or what is wrong with it. */
export function parseEvent(text: string): Event | string {
  let entry: unknown;
  try {
    entry = JSON.parse(text);
    // A repeated key would let two readers see two events. Either spelling rules that out, and the first is quicker.
    if (JSON.stringify(entry) !== text && canonicalJson(entry) !== text) return "it is not in canonical form";
  } catch {
    return "it is not JSON";
  }
  return findEventFault(entry) ?? (entry as Event);
}
