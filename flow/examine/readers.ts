import { listElements, valuesAt } from "../content/fields.ts";
import { type ControlFact, MOST_OUTSIDERS } from "../events/control.ts";
import { isList, isRecord, type Json } from "../json.ts";
import { isUntrusted } from "../label.ts";
import { formatPath, itemsAt } from "../policy/paths.ts";
import type { Field, ReadersControl } from "../policy/policy.ts";
import { elementType, type Typed } from "../policy/term.ts";
import { carriedInto } from "../run/carried.ts";
import type { Origin } from "../run/provenance.ts";
import type { Value } from "../run/state.ts";
import { conform } from "../types/conform.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import type { ControlledCall } from "./controls.ts";
import { wasGiven } from "./sent.ts";
import type { Evidence } from "./trusted-set.ts";

const NOBODY: ReadonlySet<string> = new Set();

/** A search that found nothing has no document to name readers for. */
const isBlank = (content: Json): boolean =>
  isList(content) || isRecord(content) ? Object.values(content).every(isBlank) : !content;

/** The records at a path, with null for each place that should have one and has none. */
function recordsAt(content: Json, names: readonly string[], anyKey: boolean): Json[] {
  let records = listElements(content);
  for (const name of names) {
    records = records.flatMap((record) => {
      const inner = valuesAt(record, name, anyKey);
      return inner.length > 0 || isBlank(record) ? inner : [null];
    });
  }
  return records;
}

/** Whoever may read every record of the content. Null if it holds nothing. */
function commonReaders(content: Json, fields: readonly Field[], type: ValueType): ReadonlySet<string> | null {
  const [first] = fields;
  const records = recordsAt(content, first?.path.split(".").slice(0, -1) ?? [], first?.anyKey === true);
  // A record with any field says something, though it be only a `false` or a key.
  if (isBlank(content) && !records.some((record) => isRecord(record) && Object.keys(record).length > 0)) return null;
  let common: Set<string> | undefined;
  for (const record of records) {
    const named = fields
      .filter(({ label }) => !isUntrusted(label))
      .flatMap((field) =>
        valuesAt(record, field.path.slice(field.path.lastIndexOf(".") + 1), field.anyKey).filter(
          (reader) => conform(elementType(field.type), reader) !== undefined,
        ),
      )
      .flatMap((reader) => matchKey(type, reader) ?? []);
    common = new Set(named.filter((key) => common?.has(key) ?? true));
  }
  return common ?? NOBODY;
}

/** An error, a result that did not parse, and one that the caller or a digest put in doubt, name nobody. */
function readersOf({ content }: Evidence, value: Value | undefined, type: ValueType): ReadonlySet<string> | null {
  const readers = value?.fields?.source.readers;
  if (!value || !readers || value.fields?.isDoubted || !content.has(value.content.commitment)) return NOBODY;
  const name = `${value.index} ${type.kind}`;
  if (!content.readers.has(name)) content.readers.set(name, commonReaders(content.structured(value), readers, type));
  return content.readers.get(name) ?? null;
}

/** The node is a value, or a call. The result of a call that has no outcome may have been read all the same. */
function mayRead(evidence: Evidence, node: number, { type, content }: Typed): boolean {
  const { calls, values } = evidence.scope.family;
  const value = values.get(calls.get(node)?.finished?.index ?? node);
  const readers = readersOf(evidence, value, type);
  if (readers === null) return true;
  const key = matchKey(type, content);
  if (key === undefined || !readers.has(key)) return false;
  // A tool may repeat an address that it was given.
  const call = calls.get(value?.fields?.call ?? -1);
  return !call || !wasGiven(evidence, call, { type, key });
}

/** The first thing that the recipient may not read. What the gate cannot place may be any of the restricted results. */
function findBarred(evidence: Evidence, origins: Iterable<Origin>, recipient: Typed): ControlFact["cause"] {
  const { policy, family, run } = evidence.scope;
  const carried = [...carriedInto(run).origins.values()];
  for (const origin of origins) {
    const { source, restricted, unseen } = origin;
    const node = restricted?.find((one) => !mayRead(evidence, one, recipient));
    if (node !== undefined) return { source, node: family.calls.get(node)?.finished?.index ?? node };
    // Who may read it is not known if an earlier run read it, or if the policy then named no readers.
    const isUnknown = !restricted || carried.some((earlier) => earlier.source === source);
    if (isUnknown && source !== null && policy.sources.get(source)?.readers) return { source, node: origin.node };
    if ((source === null || unseen) && [...policy.sources.values()].some(({ readers }) => readers))
      return { source, node: origin.node, unseen };
  }
  return undefined;
}

export function examineReaders(
  evidence: Evidence,
  control: ReadersControl,
  { tool, values, joined }: ControlledCall,
): ControlFact {
  let cause: ControlFact["cause"];
  const outsiders = control.recipients.flatMap((path) => {
    const places: number[] = [];
    for (const [place, recipient] of itemsAt(tool, values, path).entries()) {
      const barred = findBarred(evidence, joined.origins.values(), recipient);
      cause ??= barred;
      if (barred && places.push(place) > MOST_OUTSIDERS) break;
    }
    return places.length > 0 ? { argument: formatPath(path), places } : [];
  });
  if (outsiders.length === 0) return { rule: control.line, met: true };
  const unsignable = outsiders.some(({ places }) => places.length > MOST_OUTSIDERS) || undefined;
  return { rule: control.line, met: false, outsiders, unsignable, cause };
}
