import { DateTime } from "luxon";
import { assumeEvent, type Event } from "../../../../flow/events/event.ts";
import { CONFIDENTIALITIES, type Confidentiality, isWithin } from "../../../../flow/label.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { Bitmap } from "../../../worker/index.ts";
import { noteText } from "../../note.ts";
import { type Inquiry, inquire } from "../../queries/inquiry.ts";
import { loadNamer } from "../../queries/names.ts";
import type { Reader } from "../../queries/reader.ts";
import type { Named } from "../../queries/rows.ts";
import { scopeAround } from "../../queries/scope.ts";
import { requireAuditor } from "../../require-auditor.ts";
import { rememberLayout } from "./layouts.ts";
import { type Payment, readPayments } from "./payments.ts";
import type { Layout } from "./request.ts";
import { applySettlements, decide, type Reconciliation, type Result, type Settlement } from "./result.ts";

type Kept = Event<"reconciliation.kept">;

const LISTED = 50;

const reachesAll = ({ systems: own }: Reader, systems: readonly string[]) =>
  own === "all" || (systems.length > 0 && systems.every((system) => own.includes(system)));

const isCleared = (reader: Reader, systems: readonly string[], level: Confidentiality) =>
  (systems.length > 0 ? systems : [null]).every((system) => isWithin(level, reader.clearance(system)));

/** A row that matches a call tells what the call holds. A statement is confidential too, if its keeper can then read it. */
function findLevel(reader: Reader, systems: readonly string[], calls: readonly Payment[]): Confidentiality {
  const least = CONFIDENTIALITIES.findLast(
    (level) => isWithin(level, "confidential") && isCleared(reader, systems, level),
  );
  const levels = new Set([least, ...calls.map(({ level }) => level)]);
  return CONFIDENTIALITIES.findLast((level) => levels.has(level)) ?? "public";
}

export async function keep(
  services: Services,
  reader: Reader,
  result: Result,
  calls: readonly Payment[],
  confirmed: { header: string; layout: Layout } | undefined,
) {
  const called = [...new Set(calls.map(({ system }) => system))].sort();
  const systems = called.length > 0 || reader.systems === "all" ? called : [...reader.systems];
  const from = result.period.from && DateTime.fromISO(result.period.from, { zone: result.timeZone }).toUTC().toISO();
  const body = { level: findLevel(reader, systems, calls), systems, from, size: result.size };
  const event = await services.gate.record((recorder) => {
    requireAuditor(recorder, reader.id, systems);
    return recorder.append("reconciliation.kept", reader.id, {
      result: recorder.commitFile(JSON.stringify(result)),
      ...body,
    });
  });
  // In a write of its own, so that recalling it does not read the whole result.
  if (confirmed)
    await services.gate.record((recorder) => rememberLayout(recorder, reader.id, confirmed.header, confirmed.layout));
  return { event: event.index, time: event.time, by: (await loadNamer(services, [reader.id]))(reader.id) };
}

async function openKept({ log }: Services, reader: Reader, index: number): Promise<{ event: Kept; result: Result }> {
  if (index >= log.head.size) await log.refresh();
  const [event] = (
    Number.isSafeInteger(index) && index >= 0 && index < log.head.size ? await log.leaves([index]) : []
  ).map(assumeEvent);
  if (event?.type !== "reconciliation.kept" || !reachesAll(reader, event.body.systems))
    throw new Refusal("not-found", `There is no reconciliation ${index} in the systems that you may read.`);
  const { result, level, systems } = event.body;
  if (!isCleared(reader, systems, level))
    throw new Refusal("forbidden", `Reconciliation ${index} is ${level}, which is above your clearance.`);
  const opening = (await log.content([{ at: index, commitment: result }])).get(result);
  if (!opening) throw new Refusal("conflict", `The content of reconciliation ${index} was erased or lost.`);
  return { event, result: JSON.parse(String(opening.content)) };
}

/** The index says where to look, and the log is read for what it does not cover yet. The first settlement of a row stands. */
async function readSettlements(
  { services, history, coverage }: Inquiry,
  kept: number,
): Promise<Map<number, Settlement>> {
  const { log } = services;
  const indexed = history.standing
    .term("type", "reconciliation.settled")
    .ascending()
    .filter((at) => at > kept && at < coverage.size);
  const first = Math.max(kept, coverage.size);
  const newer = Array.from({ length: Math.min(Math.max(0, log.head.size - first), 20_000) }, (_, at) => first + at);
  const events = (await log.leaves([...indexed, ...newer]))
    .map(assumeEvent)
    .flatMap((event) => (event.type === "reconciliation.settled" && event.body.reconciliation === kept ? event : []));
  const notes = await log.content(events.map(({ index, body }) => ({ at: index, commitment: body.note })));
  const name = await loadNamer(
    services,
    events.map(({ actor }) => actor),
  );
  return new Map(
    events.toReversed().map(({ index, actor, time, body: { row, accepted, note } }) => [
      row,
      {
        event: index,
        by: name(actor),
        time,
        accepted,
        note: (notes.get(note)?.content as string | undefined) ?? null,
      },
    ]),
  );
}

/** A kept reconciliation, with the rows that were settled since. */
export async function readReconciliation(services: Services, reader: Reader, index: number): Promise<Reconciliation> {
  const { event, result } = await openKept(services, reader, index);
  const inquiry = await inquire(services, reader);
  const entries = applySettlements(result.entries, await readSettlements(inquiry, index));
  const named = Bitmap.of(entries.flatMap(({ call }) => call ?? []));
  const { visible } = await scopeAround(inquiry, named);
  const { payments } = await readPayments(inquiry, named.and(visible).ascending(), result.timeZone);
  // Whoever kept it may read more systems than it lists calls of.
  const scope = result.scope === "all" ? result.scope : result.scope.filter((system) => reachesAll(reader, [system]));
  return {
    ...result,
    ...decide({ ...result, entries, scope }),
    entries,
    scope,
    toolsLeftOut: result.toolsLeftOut.filter(({ system }) => reachesAll(reader, [system])),
    calls: Object.fromEntries(payments.map((call) => [call.index, call])),
    kept: { event: index, time: event.time, by: (await loadNamer(services, [event.actor]))(event.actor) },
  };
}

export interface Settling {
  readonly row: number;
  readonly accepted: boolean;
}

/** Only an uncertain row can be settled. What differs, or has no call, stays so whatever anyone says. */
export function requireUncertain({ entries }: Pick<Result, "entries">, rows: readonly Settling[]): void {
  for (const [at, { row }] of rows.entries()) {
    const status = entries.find(({ line }) => line?.row === row)?.status;
    if (status !== "uncertain")
      throw new Refusal(
        "invalid",
        `Only an uncertain row can be settled, and row ${row} is ${status ?? "not in the statement"}.`,
      );
    if (rows.findIndex((other) => other.row === row) < at) throw new Refusal("invalid", `Row ${row} is named twice.`);
  }
}

export async function settleRows(
  services: Services,
  reader: Reader,
  index: number,
  rows: readonly Settling[],
  text: string,
): Promise<void> {
  const note = noteText(text);
  const { event, result } = await openKept(services, reader, index);
  requireUncertain(result, rows);
  const settled = await readSettlements(await inquire(services, reader), index);
  const earlier = rows.find(({ row }) => settled.has(row));
  if (earlier)
    throw new Refusal(
      "conflict",
      `Row ${earlier.row} is settled already. To decide it anew, reconcile the file again.`,
    );
  const { level, systems } = event.body;
  await services.gate.record((recorder) => {
    requireAuditor(recorder, reader.id, systems);
    for (const { row, accepted } of rows)
      recorder.append("reconciliation.settled", reader.id, {
        reconciliation: index,
        row,
        accepted,
        note: recorder.commit(note),
        level,
      });
  });
}

export interface KeptRow {
  readonly event: number;
  readonly by: Named;
  readonly time: string;
  readonly systems: readonly string[];
  readonly from: string | null;
}

/** The newest that this reader may open. */
export async function listReconciliations(services: Services, reader: Reader): Promise<KeptRow[]> {
  const index = (await inquire(services, reader)).history.standing;
  const events = (
    await services.log.leaves(
      index
        .term("type", "reconciliation.kept")
        .ascending()
        .slice(-20 * LISTED),
    )
  )
    .map(assumeEvent)
    .flatMap((event) => (event.type === "reconciliation.kept" ? event : []))
    .filter(({ body: { systems, level } }) => reachesAll(reader, systems) && isCleared(reader, systems, level))
    .slice(-LISTED);
  const name = await loadNamer(
    services,
    events.map(({ actor }) => actor),
  );
  return events
    .toReversed()
    .map(({ index, actor, time, body: { systems, from } }) => ({ event: index, by: name(actor), time, systems, from }));
}
