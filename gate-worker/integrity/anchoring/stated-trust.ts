import { anchoringView, witnessQuorum } from "../../../flow/governance/anchoring.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { fromBase64 } from "../../../ledger/format/base64.ts";
import type { LogKey, Trust } from "../../../ledger/format/trust.ts";
import { parseVkey, type VerifierKey } from "../../../ledger/format/vkey.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import { readAnchorService, type Service } from "./service.ts";

/**
 * The log's own word on whom to believe. With the services in force it is a first draft of an auditor's trust file;
 * with all that there ever were, it is what a pack needs to check its old receipts.
 */
export async function statedTrust(log: LogReader, governance: Governance, which: "in force" | "ever"): Promise<Trust> {
  const { anchors, history, anchorKeys } = anchoringView(governance);
  const [inForce, needed] = [[...anchors.values()], witnessQuorum(governance)];
  const current = await Promise.all(inForce.map((added) => readAnchorService(log, added)));
  const services =
    which === "ever" ? await Promise.all(history.map((added) => readAnchorService(log, added))) : current;
  const witnesses = listWitnessKeys(services);
  const members = [...listWitnessKeys(current).keys()].flatMap((publicKey) => witnesses.get(publicKey) ?? []);
  const certificates = new Set(services.flatMap((service) => (service.kind === "rfc3161" ? service.certificates : [])));
  const roots = new Set(services.flatMap((service) => (service.kind === "sigstore" ? service.trustedRoot : [])));
  return {
    logKeys: listLogKeys(governance),
    witnesses: [...witnesses.values()],
    quorum: members.length > 0 ? { needed, members } : undefined,
    authorities: [...certificates].map(fromBase64),
    sigstoreRoots: [...roots],
    anchorKeys: anchorKeys.map(({ body }) => body.key),
    withinSeconds: undefined,
  };
}

/** Each key was retired by the event that brought in the next. */
export function listLogKeys(governance: Governance): LogKey[] {
  return anchoringView(governance).logKeys.map(({ body }, at, all) => ({
    key: parseVkey(nodeSha256, body.vkey),
    retiredAt: all[at + 1]?.index,
  }));
}

/** By public key. */
export function listWitnessKeys(services: readonly Service[]): Map<string, VerifierKey> {
  const keys = services.flatMap((service) => (service.kind === "witness" ? parseVkey(nodeSha256, service.vkey) : []));
  return new Map(keys.map((key) => [Buffer.from(key.publicKey).toString("hex"), key]));
}
