import { CONSOLE } from "../../../flow/events/scalars.ts";
import { anchoringView, WITNESS_QUORUM } from "../../../flow/governance/anchoring.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { canonicalJson } from "../../../ledger/format/canonical-json.ts";
import type { Services } from "../../core/index.ts";
import { parsed } from "../../core/index.ts";
import { checkService } from "./inspect-service.ts";
import { rotateAnchorKey } from "./rotate.ts";
import { readAnchorService, type Service, serviceSchema } from "./service.ts";
import { listWitnessKeys } from "./stated-trust.ts";

const EVERY_SECONDS = 5 * 60;
/** Twelve missed turns at the default pace: past a restart or a short outage, and still within one working hour. */
const DEADLINE_TURNS = 12;
const MIN_DEADLINE_SECONDS = 3600;
const AIR_GAP_DEADLINE_SECONDS = 7 * 86_400;
/** A note takes 100 signatures, and the format asks verifiers to take 32 witnesses. */
const MAX_ANCHORS = 32;

export interface NewAnchor {
  readonly name: string;
  readonly service: Service;
  readonly everySeconds?: number | undefined;
  readonly deadlineSeconds?: number | undefined;
}

/** Contacts no one. The schedule asks a new anchor at once. */
export async function addAnchor(services: Services, anchor: NewAnchor) {
  const { log, gate } = services;
  const service = parsed(serviceSchema, anchor.service, "The anchor");
  checkService(service);
  const { anchors, anchorKeys } = anchoringView(gate.governance);
  if (anchors.size >= MAX_ANCHORS) throw new Refusal("limit", `A log has at most ${MAX_ANCHORS} anchors.`);
  const others = await Promise.all([...anchors.values()].map((added) => readAnchorService(log, added)));
  if (service.kind === "witness" && listWitnessKeys([...others, service]).size === listWitnessKeys(others).size) {
    throw new Refusal("conflict", "A witness with this key is there already, and cannot count twice.");
  }
  const isAirGapped = service.kind === "witness" && service.url === undefined;
  if (isAirGapped && anchor.everySeconds !== undefined) {
    throw new Refusal("invalid", "A witness without an address has no schedule, only a deadline.");
  }
  const everySeconds = isAirGapped ? null : (anchor.everySeconds ?? EVERY_SECONDS);
  const deadlineSeconds =
    anchor.deadlineSeconds ??
    (everySeconds === null ? AIR_GAP_DEADLINE_SECONDS : Math.max(MIN_DEADLINE_SECONDS, DEADLINE_TURNS * everySeconds));

  if (service.kind === "sigstore" && anchorKeys.length === 0) await rotateAnchorKey(services);
  return gate.record((recorder) =>
    recorder.append("anchor.added", CONSOLE, {
      anchor: anchor.name,
      kind: service.kind,
      service: recorder.keep(canonicalJson(service)),
      everySeconds,
      deadlineSeconds,
    }),
  );
}

export function removeAnchor({ gate }: Services, anchor: string) {
  return gate.record((recorder) => recorder.append("anchor.removed", CONSOLE, { anchor }));
}

export interface AnchorSettings {
  /** Null for all of them. */
  readonly quorum?: number | null | undefined;
  readonly blockWhenOverdue?: boolean | undefined;
}

export function setAnchoring({ gate }: Services, { quorum, blockWhenOverdue }: AnchorSettings) {
  return gate.record((recorder) => {
    const anchors = [...anchoringView(recorder.governance).anchors.values()];
    const witnesses = anchors.filter(({ body }) => body.kind === "witness").length;
    if (typeof quorum === "number" && (quorum < 1 || quorum > witnesses)) {
      throw new Refusal("invalid", `A quorum is from 1 to the number of witnesses, which is ${witnesses}.`);
    }
    if (quorum !== undefined) recorder.append("setting.changed", CONSOLE, { name: WITNESS_QUORUM, value: quorum });
    if (blockWhenOverdue !== undefined) {
      recorder.append("setting.changed", CONSOLE, { name: "blockWhenAnchorOverdue", value: blockWhenOverdue });
    }
  });
}
