import type { AnchorKind } from "../../../flow/events/anchoring.ts";
import type { Services } from "../../core/index.ts";
import type { Standing } from "./book.ts";
import { listAddresses } from "./inspect-service.ts";
import { isLate } from "./reach.ts";
import { readAnchorService } from "./service.ts";

export interface AnchorHealth {
  readonly name: string;
  readonly kind: AnchorKind;
  /** `refusing` is a witness that has seen another history. `waiting` has not answered yet, and is not late. */
  readonly state: "healthy" | "waiting" | "failing" | "overdue" | "refusing";
  readonly addresses: readonly string[];
  /** It answers on loopback, so whoever holds this host may hold it too. */
  readonly isOnThisMachine: boolean;
  readonly everySeconds: number | null;
  readonly deadlineSeconds: number;
  readonly last: { readonly event: number; readonly size: number; readonly time: string } | null;
  readonly failure: { readonly event: number; readonly since: string; readonly detail: string } | null;
}

export async function assessAnchor({ log, clock }: Services, standing: Standing): Promise<AnchorHealth> {
  const { added, recorded, failed } = standing;
  const { anchor: name, kind, everySeconds, deadlineSeconds } = added.body;
  const addresses = listAddresses(await readAnchorService(log, added));
  return {
    name,
    kind,
    state: stateOf(standing, clock()),
    addresses,
    isOnThisMachine: addresses.some((url) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname)),
    everySeconds,
    deadlineSeconds,
    last: recorded ? { event: recorded.index, size: recorded.body.size, time: recorded.body.time } : null,
    failure: failed ? { event: failed.index, since: failed.time, detail: failed.body.detail } : null,
  };
}

function stateOf(standing: Standing, now: number): AnchorHealth["state"] {
  if (standing.failed?.body.fault === "fork") return "refusing";
  if (isLate(standing, now)) return "overdue";
  if (standing.failed) return "failing";
  return standing.recorded ? "healthy" : "waiting";
}
