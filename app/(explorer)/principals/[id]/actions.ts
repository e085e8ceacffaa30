"use server";

import { DateTime } from "luxon";
import type { ActionResult } from "../../../../components/ui/action-form.tsx";
import { isRefusal } from "../../../../flow/refusal.ts";
import { counted, formatCount, listed } from "../../../../flow/wording.ts";
import { checkList, formatView } from "../../../../gate-worker/audit/index.ts";
import { readField } from "../../../attempt.ts";
import { orRefusal } from "../../../parameters.ts";
import { requireReader } from "../../../reader.ts";

const NAMED_EVENTS = 10;

function differing(indexes: readonly number[], how: string): string[] {
  if (indexes.length === 0) return [];
  const more = indexes.length > NAMED_EVENTS ? [`${formatCount(indexes.length - NAMED_EVENTS)} more`] : [];
  return [`${how}: ${listed([...indexes.slice(0, NAMED_EVENTS).map(String), ...more])}.`];
}

function describeReading({ size, read, sealedSince }: Awaited<ReturnType<typeof checkList>>, timeZone: string): string {
  if (sealedSince === null)
    return read === size
      ? `All ${counted(size, "event")} were read.`
      : `Read for this period: ${counted(read, "event")}.`;
  const day = DateTime.fromISO(sealedSince, { zone: timeZone }).toISODate();
  const more = read > 0 ? `, and on ${counted(read, "more event")} read now` : "";
  return `This rests on the sealed result of earlier checks, the first on ${day}${more}.`;
}

/** It changes nothing, so the page is not drawn again: the list that was checked stays on the screen. */
export async function checkAgainstLedger(principal: string, data?: FormData): Promise<ActionResult> {
  const { services, reader, timeZone } = await requireReader();
  const question = { query: data && readField(data, "q"), at: data && readField(data, "at"), timeZone };
  const checked = await orRefusal(() => checkList(services, reader, principal, question));
  if (isRefusal(checked)) return { refusal: checked.message };
  const { view, shown, inLedger, missing, extra } = checked;
  const faults = [
    ...differing(missing, "Events missing from the list"),
    ...differing(extra, "Events that should not be on it"),
  ];
  if (faults.length > 0)
    return { refusal: `The list differs from the ledger. ${faults.join(" ")} ${formatView(view)}` };
  const same = `the ledger has the same ${counted(inLedger, "trust injection")}`;
  // A link from a list that opened on the last 30 days brings that period along, though the reader never chose one.
  const complete = `The list is complete${(view.from ?? view.until) ? " for this period" : ""}: ${same}.`;
  const result =
    shown === inLedger
      ? complete
      : `${complete} The query's other terms, which were not checked, leave ${formatCount(shown)}.`;
  return { done: `${result} ${describeReading(checked, timeZone)} ${formatView(view)}` };
}
