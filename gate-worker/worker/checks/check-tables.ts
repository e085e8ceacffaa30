import { getTableName } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import { valueTokens } from "../../../db/schema/forensics.ts";
import { paymentSegments, workerPosition } from "../../../db/schema/projections.ts";
import { assumeEvent } from "../../../flow/events/event.ts";
import { EXAMINER, isErasure, type Services } from "../../core/index.ts";
import { findingOfFault } from "../fault.ts";
import { readPage } from "../feed.ts";
import { makeFinding } from "../findings/finding.ts";
import { raiseFinding } from "../findings/raise.ts";
import { dropProjections, findPositionDamage, type Position, readPosition, type Stored } from "../position.ts";
import { PROJECTIONS } from "../projections/projections.ts";
import { NO_CONTENT, sparingAltered } from "../read-content.ts";
import type { CheckedStretch, Damage } from "./check.ts";

/** An erasure takes content and tokens away at once, and the worker follows it later. */
async function isErasureAhead({ log }: Services, { size }: Position): Promise<boolean> {
  for await (const leaves of log.read(size, (await log.refresh()).size))
    if (leaves.map(assumeEvent).some(isErasure)) return true;
  return false;
}

/** One finding for each build, since the build is then dropped. */
function report(services: Services, { build }: Pick<Position, "build">, table: string, { what, events }: Damage) {
  const detail = `The table ${table} was changed outside Flowledger: ${what}. Pages may have left something out or counted wrongly. The ledger's own events are not affected, and the tables are rebuilt from them.`;
  const shown = [...new Set(events)].sort((a, b) => a - b);
  return raiseFinding(
    services,
    makeFinding(build, { rule: "projection-altered", severity: "critical", events: shown, detail }),
  );
}

/** For a worker with no position to go on from. A rebuild wipes out what else was changed, so tampering is reported first. */
export async function startAfresh(services: Services): Promise<Stored> {
  const what = await findPositionDamage(services);
  const build = `unknown at ${services.log.head.size}`;
  if (what) await report(services, { build }, getTableName(workerPosition), { what, events: [] });
  return dropProjections(services);
}

/** What came of checking the tables against one page of the log. */
export type Outcome =
  | { readonly state: "sound"; readonly until: number; readonly size: number }
  /** The finding is on record, and the projections are dropped. */
  | { readonly state: "altered" }
  /** Nothing can be said of this page just now. */
  | { readonly state: "unsettled" };

/** Compares every projection with the leaves of one page of the log, from `first` on. */
export async function checkTables(services: Services, first: number): Promise<Outcome> {
  const stored = await readPosition(services);
  if (!stored) return { state: "unsettled" };
  const { position } = stored;
  const { size } = position;
  if (first >= size) return { state: "sound", until: size, size };

  const page = await readPage(services.log, first, []);
  const until = Math.min(page.until, size);
  const events = page.events.filter(({ index }) => index < until);
  for (const fault of page.faults)
    if (fault.rule === "ledger-damaged") await raiseFinding(services, findingOfFault(fault, size));
  const stretch: CheckedStretch = { first, until, events, content: page.content, position };
  const reading = { ...services, log: sparingAltered(services.log) };
  for (const { tables, check } of PROJECTIONS) {
    const damage = await check(stretch, reading);
    if (!damage) continue;
    const isStill = (await readPosition(services))?.mac === stored.mac && !(await isErasureAhead(services, position));
    if (!isStill) return { state: "unsettled" };
    // An update can make the same content give other tokens or values, and that is nobody's doing.
    const isOfContent = tables.some((table) => table === valueTokens || table === paymentSegments);
    const isByUpdate = isOfContent && position.examiners.join() !== EXAMINER.name;
    if (!isByUpdate) await report(services, position, tables.map(getTableName).join(" or "), damage);
    await dropProjections(services);
    return { state: "altered" };
  }
  return { state: "sound", until, size };
}

/** For a reader that could not go on from `first` in a chain of segments. It has the projections rebuilt. */
export async function discardBrokenChain(services: Services, table: PgTable, first: number): Promise<void> {
  const position = (await readPosition(services))?.position;
  const check = PROJECTIONS.find(({ tables }) => tables.includes(table))?.check;
  if (position && check && first < position.size) {
    const damage = await check({ first, until: first + 1, events: [], content: NO_CONTENT, position }, services);
    // A rebuild that someone else began breaks a chain too.
    if (damage && (await readPosition(services))?.position.build === position.build)
      await report(services, position, getTableName(table), damage);
  }
  // Not deleted, which would be reported again.
  await services.database.drizzle.update(workerPosition).set({ version: "discarded", size: 0, mac: "" });
}
