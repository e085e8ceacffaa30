import { getOrInsert } from "../../../evidence/report/figures/section.ts";
import type { Body, Event } from "../../../flow/events/event.ts";
import { findHold, holdsInForce } from "../../../flow/governance/compliance.ts";
import { findNewestMade } from "../../../flow/governance/routine.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Recorder, Services } from "../../core/index.ts";
import { forgetJudgedSpans } from "../../gateway/index.ts";
import { clearAheadOfWorker, clearPaymentsAheadOfWorker } from "../../worker/index.ts";
import { parseReason } from "../reason.ts";
import { findReport } from "../reports/history.ts";
import { listMadeReports } from "../reports/orders.ts";
import { removeUnusedCopies } from "../reports/remove-unused.ts";
import { destroy } from "./destroy.ts";
import { type Scanned, type Target, toSubject } from "./find.ts";
import { Items } from "./items.ts";
import { listOwedRefs, type Owed } from "./owed.ts";
import { type ErasureRequest, type Plan, type Planned, planErasure } from "./plan.ts";
import { keepOtherTexts } from "./profile-texts.ts";
import { forgetErased } from "./word-index/keep-up.ts";

export interface ErasureOrder extends ErasureRequest {
  readonly reason: string;
  /** The digest of the plan that was shown. */
  readonly previewed: string;
}

type Receipt = Body<"erasure.ordered">;

/** These change what may be erased. */
const OUTDATING = new Set(["hold.placed", "case.gathered", "tree.changed", "profile.set", "profile.redacted"]);

const outdated = () =>
  new Refusal(
    "conflict",
    "What this would erase has changed since the preview, so nothing was erased. Preview it again.",
  );

function receiptOf(items: readonly Planned[]): Pick<Receipt, "erased" | "kept" | "reports"> {
  const erased = new Map<string | null, Receipt["erased"][number]>();
  const kept = new Map<string, Receipt["kept"][number]>();
  for (const { at, system, kept: keeping } of items) {
    if (keeping) getOrInsert(kept, `${keeping.why} ${keeping.by}`, () => ({ ...keeping, items: 0 })).items += 1;
    else {
      const part = getOrInsert(erased, system, () => ({ system, items: 0, first: at, last: at }));
      Object.assign(part, { items: part.items + 1, last: at });
    }
  }
  const reports = items.flatMap(({ kept, report }) => (kept ? [] : (report ?? []))).sort((one, other) => one - other);
  return { erased: [...erased.values()], kept: [...kept.values()], reports };
}

/** Appends the receipt, destroys what nothing keeps, and stores the rest as owed. */
function order(recorder: Recorder, actor: string, reason: string, plan: Pick<Plan, "target" | "continues" | "items">) {
  const { target, continues, items } = plan;
  const going = items.filter(({ kept }) => !kept);
  const owed: Owed = {
    target,
    items: items.filter(({ kept }) => kept).map(({ at, commitment, why }) => ({ at, commitment, why })),
  };
  const ordered = recorder.append("erasure.ordered", actor, {
    cause: target.cause,
    reason: recorder.commit(reason),
    ...receiptOf(items),
    ...(owed.items.length > 0 && { owed: recorder.commitFile(JSON.stringify(owed)) }),
    ...(continues.length > 0 && { continues: continues.map(({ index }) => index) }),
  });
  const cause = { cause: target.cause, order: ordered.index };
  if (going.length > 0) destroy(recorder, actor, cause, going);
  const done = listOwedRefs(continues);
  if (done.length > 0) destroy(recorder, actor, cause, done);
  for (const item of going) keepOtherTexts(recorder, actor, item);
  return ordered;
}

/** A run that was still going may have stored a value again between the search and the erasure. */
async function eraseLateCopies(services: Services, ordered: Event<"erasure.ordered">, reason: string, plan: Plan) {
  const { log, gate } = services;
  const erased = new Set(plan.items.filter(({ kept }) => !kept).map(({ commitment }) => commitment));
  const items = new Items(services);
  const copies: Planned[] = [];
  for await (const rows of log.scanContent(plan.size, log.head.size)) {
    const holding = rows.filter(({ openings }) => [...openings.keys()].some((commitment) => erased.has(commitment)));
    for (const item of await items.inRows(holding))
      if (erased.has(item.commitment)) copies.push({ ...item, why: "match" });
  }
  if (copies.length === 0) return;
  await gate.record((recorder) => {
    const holds = holdsInForce(recorder.governance);
    const judged = copies.map((copy): Planned => {
      const hold = findHold(holds, copy.belongings);
      return { ...copy, kept: hold && { why: "hold", by: hold.index } };
    });
    // A copy that a hold keeps must be owed too, and only a receipt can say so.
    if (judged.some(({ kept }) => kept))
      order(recorder, ordered.actor, reason, { target: plan.target, continues: [], items: judged });
    else destroy(recorder, ordered.actor, { cause: ordered.body.cause, order: ordered.index }, copies);
  });
}

/** The worker indexes these events again from what is left. It may be behind or stopped, and the receipt must hold now. */
async function clearIndex(services: Services, { items }: Plan, order: number): Promise<void> {
  const events = [...new Set(items.filter(({ kept }) => !kept).map(({ at }) => at))];
  await clearAheadOfWorker(services.database.drizzle, events, order);
  await clearPaymentsAheadOfWorker(services, order);
}

/** Carries out a plan in one commit, unless the head has moved in a way that bears on it. */
export async function carryOut(services: Services, actor: string, plan: Plan, reason: string) {
  const ordered = await services.gate.record((recorder) => {
    const { events, routine } = recorder.governance;
    const isChanged = events.some(({ index, type }) => index > plan.governance && OUTDATING.has(type));
    // A report that was made since may quote what is to go.
    if (isChanged || findNewestMade(routine.reports) >= plan.size) throw outdated();
    return order(recorder, actor, reason, plan);
  });
  await eraseLateCopies(services, ordered, reason, plan);
  await clearIndex(services, plan, ordered.index);
  await forgetJudgedSpans(services);
  await removeUnusedCopies(services);
  await forgetErased(services);
  return ordered;
}

function requireNameless(reason: string, target: Target | undefined): void {
  if (!target || !toSubject(target)?.isIn(reason)) return;
  throw new Refusal("invalid", "The reason is kept, so it must not hold the identifiers. Cite a case number instead.");
}

/** Its event is the receipt, and is written even if a hold keeps everything or nothing is found. */
export async function erase(services: Services, actor: string, asked: ErasureOrder, scanned?: Scanned) {
  const reason = parseReason(asked.reason);
  requireNameless(reason, asked.target);
  const plan = await planErasure(services, actor, asked, scanned);
  requireNameless(reason, plan.target);
  if (plan.digest !== asked.previewed) throw outdated();
  return carryOut(services, actor, plan, reason);
}

/** A stored report is one item, which its page shows, so it needs no preview. */
export async function eraseReport(services: Services, actor: string, report: number, typed: string) {
  const reason = parseReason(typed);
  const found = await findReport(services, report);
  const [made] = found ? listMadeReports(found) : [];
  if (!made) throw new Refusal("not-found", `There is no finished report ${report}.`);
  const plan = await planErasure(services, actor, { target: { cause: "value", event: made.index } });
  if (plan.items.length === 0) throw new Refusal("conflict", "This report is no longer stored.");
  return carryOut(services, actor, plan, reason);
}
