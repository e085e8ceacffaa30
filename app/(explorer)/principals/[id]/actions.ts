"use server";

import type { ActionResult } from "../../../../components/ui/action-form.tsx";
import { counted, formatCount, listed } from "../../../../flow/wording.ts";
import { checkList } from "../../../../gate-worker/audit/index.ts";
import { attempt } from "../../../attempt.ts";
import { requireReader } from "../../../reader.ts";

const NAMED_EVENTS = 10;

function differing(indexes: readonly number[], how: string): string[] {
  if (indexes.length === 0) return [];
  const more = indexes.length > NAMED_EVENTS ? [`${formatCount(indexes.length - NAMED_EVENTS)} more`] : [];
  return [`${how}: ${listed([...indexes.slice(0, NAMED_EVENTS).map(String), ...more])}.`];
}

export async function checkAgainstLedger(principal: string): Promise<ActionResult> {
  const { services, reader } = await requireReader();
  return attempt(async () => {
    const { size, root, inLedger, missing, extra } = await checkList(services, reader, principal);
    const faults = [
      ...differing(missing, "Events missing from the list"),
      ...differing(extra, "Events that should not be on it"),
    ];
    if (faults.length > 0) return { refusal: `The list differs from the ledger. ${faults.join(" ")}` };
    return {
      done: `The list is complete: reading all ${counted(size, "event")} under the root ${root} gives the same ${counted(inLedger, "trust injection")}.`,
    };
  });
}
