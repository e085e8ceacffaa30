import { setTimeout } from "node:timers/promises";
import type { Event } from "../../flow/events/event.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { findHold, holdsInForce } from "../../flow/governance/compliance.ts";
import { unreviewedRecovery } from "../../flow/governance/recovery.ts";
import { purgeBefore, retentionInEffect, retentionToApply } from "../../flow/governance/retention.ts";
import type { Governance } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Recorder, Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { clearPaymentsAheadOfWorker } from "../worker/index.ts";
import { condense, isDue, type Left, RANGES_IN_TEXT, recordLeft, type Stored, scanOld } from "./due.ts";
import { destroy } from "./erasure/destroy.ts";
import { Items } from "./erasure/items.ts";
import { removeUnusedCopies } from "./reports/remove-unused.ts";

/** The gate waits while a write rewrites its rows. A row is never split, so one alone can be larger. */
export const A_WRITE = { items: 64, bytes: 256 * 1024 };
/** After a write it rests for so many times as long as that took. Busy is when anyone else has written since the last. */
const REST_PER_WORK = { idle: 1, busy: 4 };
const LONGEST_REST_MS = 1000;
/** A purge that found nothing is recorded once that spares the next one so many events. */
const WORTH_RECORDING = 256;

/** After one of these, a file can be in force again, and a case can be open or have gathered something that is held. */
const SHIFTING = new Set(["tree.changed", "case.updated", "case.gathered"]);
const mayShift = ({ type, path }: Stored) => path !== undefined || /^(tree|case|incident)\./.test(type);

type Applied = Event<"retention.applied">;

const toLeft = ({ row }: Stored): Left => ({ first: row, until: row + 1 });

function splitByHolds(governance: Governance, items: readonly Stored[]): { free: Stored[]; kept: Left[] } {
  const holds = holdsInForce(governance);
  const judged = items.map((item) => ({ item, hold: findHold(holds, item.belongings) }));
  return {
    free: judged.flatMap(({ item, hold }) => (hold ? [] : item)),
    kept: judged.flatMap(({ item, hold }) => (hold ? { ...toLeft(item), hold: hold.index } : [])),
  };
}

/** Whole rows, as many as one write may take. */
async function* inWrites(pages: AsyncIterable<readonly Stored[]>): AsyncGenerator<Stored[]> {
  let [batch, bytes] = [[] as Stored[], 0];
  for await (const page of pages) {
    for (const item of page) {
      if (item.row !== batch.at(-1)?.row) {
        if (batch.length >= A_WRITE.items || (batch.length > 0 && bytes + item.rowBytes > A_WRITE.bytes)) {
          yield batch;
          [batch, bytes] = [[], 0];
        }
        bytes += item.rowBytes;
      }
      batch.push(item);
    }
  }
  if (batch.length > 0) yield batch;
}

async function purgeSystem(services: Services, system: string | null, signal?: AbortSignal) {
  const { gate, log } = services;
  const now = currentTime(services);
  const months = retentionInEffect(gate.governance, system, now);
  // The first rules let a purge state only the declared period, so under them it pauses while a shorter one waits.
  if (months === null || months !== retentionToApply(gate.governance, system, now)) return undefined;
  const { index: since, events } = gate.governance;
  const known = events.length;
  const before = purgeBefore(now, months);
  const { through, held, gain, pages } = await scanOld(services, new Items(services), system, before, signal);
  const totals = { items: 0, held: 0 };
  let [left, condensed] = [held, held.length];

  function leave(ranges: readonly Left[]): void {
    for (const range of ranges) left.push(range);
    if (left.length < 2 * condensed + RANGES_IN_TEXT) return;
    left = condense(left, RANGES_IN_TEXT);
    condensed = left.length;
  }

  function spareHeld(governance: Governance, items: readonly Stored[]): Stored[] {
    const { free, kept } = splitByHolds(governance, items);
    totals.held += kept.length;
    leave(kept);
    return free;
  }

  async function* listDue(): AsyncGenerator<Stored[]> {
    for await (const page of pages) {
      leave(page.filter((item) => !isDue(item, before)).map(toLeft));
      // What is held already needs no turn at the writer.
      yield spareHeld(
        gate.governance,
        page.filter((item) => isDue(item, before)),
      );
    }
  }

  /** Judges at the head, in the write that destroys, so that no hold can come between. Returns what stays. */
  function destroyFree(recorder: Recorder, batch: readonly Stored[]): Left[] {
    const { governance } = recorder;
    if (retentionInEffect(governance, system, now) !== months)
      throw new Refusal("conflict", "The retention period has changed.");
    const { free, kept } = splitByHolds(governance, batch);
    const hasShifted = governance.events.slice(known).some(({ type }) => SHIFTING.has(type));
    const isSure = (item: Stored) => !(hasShifted && mayShift(item));
    destroy(recorder, CONSOLE, { cause: "retention", system: system ?? undefined }, free.filter(isSure));
    return [...kept, ...free.filter((item) => !isSure(item)).map(toLeft)];
  }

  let { size } = log.head;
  for await (const batch of inWrites(listDue())) {
    const started = performance.now();
    const kept = await gate.record((recorder) => destroyFree(recorder, batch));
    totals.items += batch.length - kept.length;
    totals.held += kept.filter(({ hold }) => hold !== undefined).length;
    leave(kept);
    const restMs = REST_PER_WORK[log.head.size > size + 1 ? "busy" : "idle"] * (performance.now() - started);
    size = log.head.size;
    await setTimeout(Math.min(restMs, LONGEST_REST_MS), undefined, { signal });
  }
  const isWorthRecording = gate.governance.rules.routineStream && gain >= WORTH_RECORDING;
  if (totals.items + totals.held === 0 && !isWorthRecording) return undefined;
  return gate.record((recorder) =>
    recorder.append("retention.applied", CONSOLE, {
      system,
      months,
      before,
      since,
      through,
      ...totals,
      ...recordLeft(recorder, left),
    }),
  );
}

/** Destroys the content that has outlived its system's retention period, but for what a hold covers. */
export async function purge(services: Services, signal?: AbortSignal): Promise<Applied[]> {
  // A recovery can lose a hold or a longer period, and whoever reviews it must have the time to repeat those.
  if (unreviewedRecovery(services.gate.governance)) return [];
  const applied: Applied[] = [];
  for (const system of [...services.gate.governance.systems.keys(), null]) {
    const { size } = services.log.head;
    const event = await purgeSystem(services, system, signal).finally(() => clearPaymentsAheadOfWorker(services, size));
    if (event) applied.push(event);
  }
  await removeUnusedCopies(services);
  return applied;
}
