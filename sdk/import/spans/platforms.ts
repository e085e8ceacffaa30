import { isList, isRecord, type Json, type JsonObject } from "../../../flow/json.ts";
import { decode, has, pick, pickText, toList } from "../values.ts";
import { readNanos, type Span, writeScalar } from "./span.ts";

/** A date in any zone, UTC if it names none, or milliseconds since 1970. */
export function readTime(time: Json | undefined): string {
  if (typeof time === "number")
    return Number.isFinite(time) && time > 0 ? String(BigInt(Math.round(time * 1000)) * 1000n) : "0";
  const [, day, clock, fraction = "", zone] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))? ?(Z|[+-]\d\d:?\d\d)?/.exec(writeScalar(time)) ?? [];
  const seconds = Date.parse(`${day}T${clock}${zone ?? "Z"}`) / 1000;
  return seconds > 0 ? `${seconds}${fraction.padEnd(9, "0").slice(0, 9)}` : "0";
}

interface Step {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentId?: string | undefined;
  readonly name?: string | undefined;
  readonly kind: string | undefined;
  readonly start?: Json | undefined;
  readonly end?: Json | undefined;
  readonly input?: Json | undefined;
  readonly output?: Json | undefined;
  readonly error?: string | undefined;
  readonly attributes?: JsonObject;
}

/** A step of another tracer, as a span in OpenInference's terms. */
export function toSpan({ traceId, spanId, parentId, name = "", error, ...step }: Step): Span {
  const own = { "openinference.span.kind": step.kind, "input.value": step.input, "output.value": step.output };
  const filled = [...Object.entries(step.attributes ?? {}), ...Object.entries(own)].filter(
    ([, value]) => value != null,
  );
  const attributes = Object.fromEntries(filled) as JsonObject;
  const [start, end] = [readTime(step.start), readTime(step.end)];
  return {
    traceId,
    spanId,
    ...(parentId && { parentId }),
    name,
    start,
    end,
    ...(error !== undefined && { error }),
    attributes,
    events: [],
  };
}

const LANGFUSE_TYPE = /^(?:GENERATION|SPAN|EVENT|TOOL|AGENT|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

/** Langfuse also keeps a reply's calls in columns of their own, which an export can have without the reply. */
function readCallColumns(record: Json): Json | undefined {
  const names = toList(decode(pick(record, "toolCallNames", "tool_call_names")));
  const calls = toList(decode(pick(record, "toolCalls", "tool_calls"))).map((written, at) => {
    const call = decode(written);
    const called = { name: names[at] ?? null, arguments: pick(call, "arguments") ?? null };
    return { id: pick(call, "id") ?? null, type: "function", function: called };
  });
  return calls.length > 0 ? { role: "assistant", tool_calls: calls } : undefined;
}

function readObservation(record: Json, ofTrace?: string): Span {
  const [spanId, type] = [pickText(record, "id") ?? "", pickText(record, "type")];
  const attributes = decode(pick(decode(pick(record, "metadata")), "attributes"));
  return toSpan({
    traceId: pickText(record, "traceId", "trace_id") ?? ofTrace ?? spanId,
    spanId,
    parentId: pickText(record, "parentObservationId", "parent_observation_id"),
    name: pickText(record, "name"),
    // A plain span may be a tool's by the attributes that its framework gave it.
    kind: type === "GENERATION" ? "llm" : type === "SPAN" ? undefined : type,
    start: pick(record, "startTime", "start_time", "timestamp"),
    end: pick(record, "endTime", "end_time"),
    input: pick(record, "input"),
    output: pick(record, "output") ?? readCallColumns(record),
    error: pick(record, "level") === "ERROR" ? (pickText(record, "statusMessage", "status_message") ?? "") : undefined,
    attributes: {
      "llm.model_name": pick(record, "model", "provided_model_name") ?? null,
      ...(isRecord(attributes) && attributes),
    },
  });
}

/** A trace as the page downloads it or the API gives it, or one row of an export of observations or traces. */
export function readLangfuse(record: Json): Span[] | undefined {
  if (LANGFUSE_TYPE.test(pickText(record, "type") ?? "") && has(record, "id")) return [readObservation(record)];
  const trace = pick(record, "trace") ?? record;
  const listed = pick(record, "observations") ?? pick(trace, "observations");
  const isRow =
    has(trace, "id") && has(trace, "timestamp") && has(trace, "bookmarked", "htmlPath", "projectId", "project_id");
  if (!isList(listed) && !isRow) return undefined;
  const observations = toList(listed).filter(isRecord);
  const id = pickText(trace, "id") ?? pickText(observations[0], "traceId", "id");
  const spans = observations.map((one) => readObservation(one, id));
  // Some programs record content on the trace alone.
  return observations.some((one) => pick(one, "input", "output")) ? spans : [...spans, readObservation(trace, id)];
}

/** A run with the runs below it. An update names only the run and what has changed. */
export function readLangSmith(run: Json, parent?: Span): Span[] | undefined {
  if (!parent && !has(run, "run_type", "dotted_order")) return undefined;
  const spanId = pickText(run, "id", "run_id") ?? "";
  const parentId = pickText(run, "parent_run_id") ?? parent?.spanId;
  const root = /Z([^.]+)/.exec(pickText(run, "dotted_order") ?? "")?.[1];
  const [kind, extra] = [pickText(run, "run_type"), pick(run, "extra")];
  // LangSmith writes an empty object for inputs that are hidden, and for outputs that are not there yet.
  const [input, output] = [pick(run, "inputs"), pick(run, "outputs")].map((side) =>
    isRecord(side) && Object.keys(side).length === 0 ? undefined : side,
  );
  const isWrapped = (side: Json | undefined, name: string) =>
    kind === "tool" && has(side, name) && Object.keys(side ?? {}).length === 1;
  // JavaScript's tracer lists a function's arguments. The AI SDK gives a tool the model's, and then the call's id.
  const positional = isWrapped(input, "args") ? pick(input, "args") : undefined;
  const callId = isList(positional) ? pickText(positional[1], "toolCallId") : undefined;
  const span = toSpan({
    traceId: pickText(run, "trace_id") ?? parent?.traceId ?? root ?? parentId ?? spanId,
    spanId,
    parentId,
    name: pickText(run, "name"),
    kind,
    start: pick(run, "start_time"),
    end: pick(run, "end_time"),
    input: callId ? toList(positional)[0] : input,
    output: isWrapped(output, "output") || isWrapped(output, "outputs") ? pick(output, "output", "outputs") : output,
    error: pickText(run, "error"),
    attributes: {
      "llm.model_name": pick(pick(extra, "metadata"), "ls_model_name") ?? null,
      "gen_ai.tool.definitions": pick(pick(extra, "invocation_params"), "tools") ?? null,
      "gen_ai.tool.call.id": kind === "tool" ? (pick(extra, "tool_call_id") ?? callId ?? null) : null,
    },
  });
  return [span, ...toList(pick(run, "child_runs")).flatMap((child) => readLangSmith(child, span) ?? [])];
}

const readTags = (tags: Json | undefined): JsonObject =>
  Object.fromEntries(toList(tags).map((tag) => [pickText(tag, "key") ?? "", pick(tag, "value") ?? null]));

/** One span of Jaeger's JSON, whose times are in microseconds. */
export function readJaeger(span: Json): Span[] | undefined {
  if (!has(span, "spanID") || !has(span, "operationName")) return undefined;
  const attributes = readTags(pick(span, "tags"));
  const parentId = pickText(toList(pick(span, "references"))[0], "spanID") ?? pickText(span, "parentSpanID");
  const [start, duration] = [BigInt(readNanos(pick(span, "startTime"))), BigInt(readNanos(pick(span, "duration")))];
  const hasFailed = attributes.error === true || attributes["otel.status_code"] === "ERROR";
  const events = toList(pick(span, "logs")).map((log) => readTags(pick(log, "fields")));
  return [
    {
      traceId: (pickText(span, "traceID") ?? "").toLowerCase().padStart(32, "0"),
      spanId: pickText(span, "spanID") ?? "",
      ...(parentId && { parentId }),
      name: pickText(span, "operationName") ?? "",
      start: String(start * 1000n),
      end: String((start + duration) * 1000n),
      ...(hasFailed && { error: pickText(attributes, "otel.status_description") ?? "" }),
      attributes,
      events: events.map(({ event, ...fields }) => ({ name: writeScalar(event), attributes: fields })),
    },
  ];
}

/** A span as Python's console exporter prints it. */
export function readPrintedSpan(span: Json): Span[] | undefined {
  const readId = (holder: Json | undefined, name: string) => pickText(holder, name)?.replace(/^0x/, "");
  const [traceId, spanId] = ["trace_id", "span_id"].map((name) => readId(pick(span, "context"), name));
  if (!traceId || !spanId) return undefined;
  const readAttributes = (holder: Json) => [pick(holder, "attributes")].find(isRecord) ?? {};
  const [start, end, kind] = [pick(span, "start_time"), pick(span, "end_time"), pickText(span, "span_kind")];
  const events = toList(pick(span, "events")).map((event) => ({
    name: pickText(event, "name") ?? "",
    attributes: readAttributes(event),
  }));
  return [
    {
      ...toSpan({
        traceId,
        spanId,
        parentId: readId(span, "parent_id"),
        name: pickText(span, "name"),
        kind,
        start,
        end,
        attributes: readAttributes(span),
      }),
      events,
    },
  ];
}
