import { parseExact } from "../../flow/content/exact-json.ts";
import { nestsTooDeeply } from "../../flow/content/parse.ts";
import type { Trace } from "../../flow/content/trace.ts";
import { getField, isList, isRecord, type Json } from "../../flow/json.ts";
import { LIMITS } from "../../flow/limits.ts";
import { Refusal } from "../../flow/refusal.ts";
import { agentDojoReader } from "./agentdojo.ts";
import { anthropicReader } from "./anthropic.ts";
import { computeFingerprint } from "./fingerprint.ts";
import { openAiReader } from "./openai.ts";
import type { TraceReader, Transcript } from "./reader.ts";

/** OpenAI's is last: it takes whatever has no mark of another format. */
const READERS: readonly TraceReader[] = [agentDojoReader, anthropicReader, openAiReader];

interface Document {
  /** How a message names it, if the file holds more than one. */
  readonly place: string;
  readonly value: Json;
}

/** The runs in a file of JSON or JSON Lines. Throws a `Refusal` that names the first fault. */
export function readTraces(text: string): Trace[] {
  const documents = documentsOf(text);
  const values = documents.map(({ value }) => value);
  const runs = values.every(isMessage) ? [{ place: "", value: values }] : documents.flatMap(runsOf);
  return runs.map(({ place, value }) => named(place, () => traceOf(value)));
}

const isMessage = (value: Json): boolean => getField(value, "role") !== undefined;

function documentsOf(text: string): Document[] {
  const whole = jsonOf(text);
  if (whole !== undefined) return [{ place: "", value: whole }];
  const lines = text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() === "" ? [] : { place: `Line ${at + 1}: `, line }));
  if (lines[0] === undefined) throw new Refusal("invalid", "The file is empty.");
  const documents = jsonOf(lines[0].line) === undefined ? [{ place: "", line: text }] : lines;
  return documents.map(({ place, line }) => ({
    place,
    value: named(`${place}Not JSON: `, () => parseExact(line) as Json),
  }));
}

function jsonOf(text: string): Json | undefined {
  try {
    return parseExact(text) as Json;
  } catch {
    return undefined;
  }
}

/** A list holds either the messages of one run, or runs. */
function runsOf({ place, value }: Document): Document[] {
  const isRun = (element: Json) => isList(element) || getField(element, "messages") !== undefined;
  if (!isList(value) || !value.some(isRun)) return [{ place, value }];
  return value.map((run, at) => ({ place: `${place}Run ${at + 1}: `, value: run }));
}

function traceOf(run: Json): Trace {
  const messages = isList(run) ? run : getField(run, "messages");
  if (!isList(messages) || messages.length === 0 || !messages.every(isRecord)) {
    throw new Refusal("invalid", "Not a transcript: expected a list of messages, or an object with one as `messages`.");
  }
  if (nestsTooDeeply(run)) throw new Refusal("limit", `It is deeper than the limit nesting, ${LIMITS.nesting}.`);
  const transcript: Transcript = { ...(isRecord(run) && run), messages };
  const trace = READERS.reduce<Trace | undefined>((read, reader) => read ?? reader.read(transcript), undefined);
  if (!trace?.steps.length) throw new Refusal("invalid", "The transcript holds no prompt and no call.");
  return { ...trace, fingerprint: computeFingerprint(transcript) };
}

function named<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    throw new Refusal("invalid", place + message.replace(/\s+/g, " "), { cause });
  }
}
