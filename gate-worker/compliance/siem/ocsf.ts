import type { Event } from "../../../flow/events/event.ts";
import { runOfStream } from "../../../flow/events/streams.ts";
import { explainVerdict } from "../../../flow/explain/verdict.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { VERSION } from "../../../sdk/version.ts";

/** https://schema.ocsf.io/1.9.0 */
const OCSF_VERSION = "1.9.0";

const API_ACTIVITY = {
  category_uid: 6,
  category_name: "Application Activity",
  class_uid: 6003,
  class_name: "API Activity",
};
const DETECTION_FINDING = {
  category_uid: 2,
  category_name: "Findings",
  class_uid: 2004,
  class_name: "Detection Finding",
};

const [CREATE, OTHER] = [1, 99];

const SEVERITY = {
  informational: { severity_id: 1, severity: "Informational" },
  low: { severity_id: 2, severity: "Low" },
  medium: { severity_id: 3, severity: "Medium" },
  critical: { severity_id: 5, severity: "Critical" },
};

const ALLOWED = { action_id: 1, action: "Allowed" };
const DENIED = { action_id: 2, action: "Denied" };

/** The attributes of the security_control profile. A block that stopped nothing must not read as a denial. */
const CONTROL = {
  allow: { ...ALLOWED, disposition_id: 1, disposition: "Allowed" },
  block: { ...DENIED, disposition_id: 2, disposition: "Blocked" },
  observedBlock: { ...ALLOWED, disposition_id: 17, disposition: "Logged" },
  approve: { ...ALLOWED, disposition_id: 8, disposition: "Approved" },
  reject: { ...DENIED, disposition_id: 25, disposition: "Rejected" },
};

export interface Source {
  readonly governance: Governance;
  readonly publicUrl: string;
}

function base({ governance }: Source, event: Event, kind: typeof API_ACTIVITY, activity: [id: number, name: string]) {
  return {
    ...kind,
    activity_id: activity[0],
    activity_name: activity[1],
    type_uid: kind.class_uid * 100 + activity[0],
    time: Date.parse(event.time),
    metadata: {
      version: OCSF_VERSION,
      product: { name: "Flowledger", vendor_name: "Flowledger", version: VERSION },
      profiles: kind === API_ACTIVITY ? ["security_control"] : undefined,
      uid: `${governance.origin}#${event.index}`,
      log_name: governance.origin,
      event_code: event.type,
      correlation_uid: runOfStream(event.stream),
    },
  };
}

const callOf = (actor: string, system: string, tool: string | null) => ({
  actor: { user: { uid: actor } },
  api: { operation: tool ?? "(undeclared)", service: { name: system } },
  src_endpoint: { svc_name: system },
});

const placeOf = ({ publicUrl }: Source, { index }: Event) => ({ event: index, url: `${publicUrl}/events/${index}` });

export function ocsfOfDecision(source: Source, event: Event<"call.decided">) {
  const { system, tool, verdict, mode, imported = false, policy, block, checked, request, resumes } = event.body;
  const isBlock = verdict === "block";
  return {
    ...base(source, event, API_ACTIVITY, [OTHER, "Tool call"]),
    ...(isBlock ? SEVERITY.medium : SEVERITY.informational),
    ...CONTROL[isBlock && mode === "observe" ? "observedBlock" : verdict],
    ...callOf(event.actor, system, tool),
    message: explainVerdict(source.governance.policies.policy(policy), event.body).sentence,
    unmapped: {
      ...placeOf(source, event),
      ...{ verdict, mode, imported, policy, block, request: request ?? resumes },
      arguments: checked.map(({ name, label, declassified }) => ({ name, label, declassified })),
    },
  };
}

export function ocsfOfSignature(
  source: Source,
  event: Event<"request.signed" | "signature.refused">,
  opened: Event<"request.opened">,
) {
  const { system, tool, call } = opened.body;
  const common = { ...base(source, event, API_ACTIVITY, [OTHER, "Signature"]), ...callOf(event.actor, system, tool) };
  const place = { ...placeOf(source, event), request: opened.index, call };
  if (event.type === "signature.refused") {
    const { fault } = event.body;
    const message = `A signature on request ${opened.index} was refused: ${fault}.`;
    return { ...common, ...SEVERITY.medium, ...CONTROL.block, message, unmapped: { ...place, fault } };
  }
  const { decision, status, browserKey = false } = event.body;
  return {
    ...common,
    ...SEVERITY.low,
    ...CONTROL[decision === "approve" ? "approve" : "reject"],
    message: `A person signed to ${decision} request ${opened.index}, which is now ${status}.`,
    unmapped: { ...place, decision, status, browser_key: browserKey },
  };
}

export function ocsfOfFinding(source: Source, event: Event<"finding.raised">) {
  const { id, rule, severity, detail, system, principal, events } = event.body;
  const place = placeOf(source, event);
  return {
    ...base(source, event, DETECTION_FINDING, [CREATE, "Create"]),
    ...(severity === "critical" ? SEVERITY.critical : SEVERITY.medium),
    message: detail,
    finding_info: {
      uid: id,
      title: rule,
      desc: detail,
      src_url: place.url,
      analytic: { name: rule, type_id: 1, type: "Rule" },
    },
    unmapped: { ...place, system, principal, events },
  };
}
