import { CONSOLE } from "../../../../flow/events/scalars.ts";
import { isRefusal } from "../../../../flow/refusal.ts";
import type { Services } from "../../../core/index.ts";
import { alone } from "../../../worker/index.ts";
import { inquire } from "../inquiry.ts";
import { selectThenAndNow } from "../newer.ts";
import { formatPin } from "../pin.ts";
import { createReader } from "../reader.ts";
import { type Kept, readKept } from "./saved-views.ts";

/** As its owner sees it, against the moment of its last notice, or else that of its saving. */
async function notice(services: Services, { saved, matched, view, query, timeZone }: Kept): Promise<void> {
  const size = matched?.body.size ?? saved.index;
  const at = formatPin({ coverage: { size }, now: Date.parse(matched?.body.drawn ?? saved.time) });
  const present = await inquire(services, createReader(services, saved.actor));
  const { before, now, scope } = await selectThenAndNow(present, view, { query, timeZone, at });
  // Or a watch on events would answer its own notices for ever.
  const own = scope.index.term("type", "view.matched");
  const rows = now.without(before).without(own).count() - Number(!matched && now.has(saved.index));
  if (rows === 0) return;
  const body = { saved: saved.index, rows, size: present.coverage.size, drawn: new Date(present.now).toISOString() };
  await services.gate.record((recorder) => recorder.append("view.matched", CONSOLE, body));
}

async function readWatched(services: Services): Promise<Kept[]> {
  const inquiry = await inquire(services, createReader(services, CONSOLE));
  // A worker that is behind may not have met the last notice, which would then be given twice.
  return inquiry.coverage.size < inquiry.coverage.head ? [] : readKept(inquiry, ({ body }) => body.watched);
}

/** Records an event for each watched view that has new rows. That event is what notifies. */
export async function noticeNewRows(services: Services): Promise<void> {
  if ((await readWatched(services)).length === 0) return;
  await alone(services, "watching", async () => {
    for (const kept of await readWatched(services)) {
      await notice(services, kept).catch((error) => {
        // Its owner has lost their access, or its query no longer has an answer.
        if (!isRefusal(error)) throw error;
        services.logger.warn({ view: kept.saved.index, code: error.code }, "A watched view cannot be answered");
      });
    }
  });
}
