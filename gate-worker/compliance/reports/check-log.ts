import { setImmediate } from "node:timers/promises";
import type { Checked } from "../../../evidence/report/report.ts";
import { assumeEvent } from "../../../flow/events/event.ts";
import { OPERATIONS } from "../../../flow/events/streams.ts";
import type { Span } from "../../../ledger/format/proof.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { Damage } from "../../../ledger/verify/damage.ts";
import { currentTime, type Services } from "../../core/index.ts";
import { countUnchecked, findDamage, listWholeLog, readCheckResults, recordCheck } from "../../integrity/index.ts";
import type { Watch } from "./progress.ts";

/** Up to this many other events take less time than the PDF does, so the report checks them too. */
const FEW_EVENTS = 10_000;

function merge(spans: readonly Span[]): Span[] {
  const merged: { from: number; to: number }[] = [];
  for (const { from, to } of spans.toSorted((one, other) => one.from - other.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else if (from < to) merged.push({ from, to });
  }
  return merged;
}

/** The events that findings from the index `from` on call damaged. */
async function findSuspected(log: LogReader, from: number, size: number): Promise<Span[]> {
  const suspected: Span[] = [];
  for await (const page of log.streamFrom(OPERATIONS, from)) {
    for (const { type, body } of page.map(assumeEvent)) {
      if (type !== "finding.raised" || body.rule !== "ledger-damaged") continue;
      for (const index of body.events) suspected.push({ from: index, to: Math.min(index + 1, size) });
    }
  }
  return suspected;
}

/**
 * Puts damage that a report met on the record, so that reports on other periods say so too. A failure from before the
 * index `since` is not enough, because a full check that is under way could clear that one without meeting this damage.
 */
export async function recordDamage(services: Services, damage: Damage, since: number): Promise<void> {
  const start = { began: currentTime(services), size: services.log.head.size };
  try {
    const { failed } = await readCheckResults(services);
    if (!failed || failed.index < since) await recordCheck(services, start, damage);
  } catch (error) {
    // The report must still say what it found.
    services.logger.error({ err: error }, "Damage to the log could not be recorded");
  }
}

/** Checks the stored events of the period, and all since the last full check. For the rest it cites that check. */
export async function checkLog(
  services: Services,
  period: Span,
  { signal, progress }: Watch,
): Promise<{ checked: Checked; faults: string[] }> {
  const { log } = services;
  const { size } = await log.refresh();
  const { passed, failed, recovered } = await readCheckResults(services);
  const since = passed ? [{ from: passed.body.size, to: size }] : [];
  const suspected = passed ? await findSuspected(log, passed.body.size, size) : [];
  const needed = { spans: merge([period, ...since, ...suspected]), textsAfter: null };
  const isWhole = size - countUnchecked(needed) <= FEW_EVENTS;
  const asked = isWhole ? listWholeLog(size) : needed;

  const total = countUnchecked(asked);
  const damage = await findDamage(services, asked, async (left) => {
    progress({ stage: "Checking the log", done: total - countUnchecked(left), total });
    signal?.throwIfAborted();
    await setImmediate();
  });
  if (damage) await recordDamage(services, damage, size);

  const faults = damage ? [damage.message] : [];
  if (failed && !isWhole && failed.body.damage !== damage?.message) {
    const when = `${failed.time.slice(0, 16).replace("T", " ")} UTC (event ${failed.index})`;
    faults.push(
      `The last check of the log failed on ${when}, and no full check has passed since. ${failed.body.damage}`,
    );
  }
  const full = passed ? { event: passed.index, size: passed.body.size, began: passed.body.began } : null;
  const checked = { size, afresh: [...asked.spans], full, failed: failed?.index ?? null, recovered: recovered ?? null };
  return { checked, faults };
}
