import { z } from "zod";
import { transcribe } from "../../flow/content/transcribe.ts";
import type { screening } from "../../flow/events/value.ts";
import { isList, isRecord, type Json } from "../../flow/json.ts";
import { isObserved } from "./gaps.ts";
import type { PreFilter, Settings } from "./options.ts";

export type Screening = z.infer<typeof screening>;

/** Such classifiers read 512 tokens. Windows overlap, so that a sentence on the edge is whole in one of them. */
const WINDOW = 1000;
const STRIDE = 800;
/** The server's default limit on a batch. */
const BATCH = 32;
const BENIGN = /^(?:benign|safe|label_0)$/i;

const predictions = z.array(z.array(z.object({ label: z.string(), score: z.number().min(0).max(1) })));

function textsOf(content: Json): string[] {
  if (isList(content)) return content.flatMap(textsOf);
  if (isRecord(content)) return Object.entries(content).flatMap(([name, part]) => [name, ...textsOf(part)]);
  return typeof content === "string" ? [content] : [];
}

function windowsOf(text: string): string[] {
  const starts = Array.from({ length: Math.ceil(text.length / STRIDE) }, (_, at) => at * STRIDE);
  return starts.map((start) => text.slice(start, start + WINDOW).toWellFormed());
}

async function highestScore({ url, timeoutMs = 10_000 }: PreFilter, windows: readonly string[]): Promise<number> {
  const signal = AbortSignal.timeout(timeoutMs);
  let highest = 0;
  for (let start = 0; start < windows.length; start += BATCH) {
    // A flat list of two texts would be read as one pair.
    const inputs = windows.slice(start, start + BATCH).map((window) => [window]);
    const body = JSON.stringify({ inputs, truncate: true });
    const headers = { "content-type": "application/json" };
    const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "error" });
    for (const labels of predictions.length(inputs.length).parse(await response.json())) {
      const benign = labels.find(({ label }) => BENIGN.test(label));
      if (!benign) throw new Error("The classifier has no label for benign text");
      highest = Math.max(highest, 1 - benign.score);
    }
  }
  return highest;
}

/**
 * Scores all of a value, also what is too large for the gate to read. A classifier that gives no answer drops it, unless
 * its scores are only being recorded, as they always are while the system observes.
 */
export async function screen(settings: Settings, value: unknown): Promise<Screening | undefined> {
  const filter = settings.preFilter;
  if (!filter) return undefined;
  const { threshold = 0.5 } = filter;
  const score = await highestScore(filter, windowsOf(textsOf(transcribe(value)).join("\n"))).catch(() => null);
  const dropped = (score ?? 1) >= threshold && !isObserved(settings);
  return { score: score === null ? null : Math.round(score * 1000), dropped };
}
