import type { Terms } from "../../flow/events/request.ts";
import type { Governance } from "../../flow/governance/state.ts";
import { isLive } from "../../flow/run/request-status.ts";
import { countingSignatures } from "../../flow/signing/quorum.ts";
import type { Standing } from "./standing.ts";

export interface Quorum extends Terms {
  /** How many different people's approvals count towards it. */
  readonly signed: number;
}

/** Only of a request that can still be used: keys and grants that end later change nothing about one that is over. */
export function quorumProgress(governance: Governance, { request, status, time }: Standing) {
  const { opened, signatures } = request;
  if (!isLive(status)) return { quorums: [], lapsed: [] };
  const quorums = opened.body.terms.map((terms): Quorum => {
    const counting = countingSignatures(governance, { ...opened.body, terms: [terms] }, signatures, time);
    return { ...terms, signed: new Set(counting.map(({ actor }) => actor)).size };
  });
  const counting = countingSignatures(governance, opened.body, signatures, time);
  return { quorums, lapsed: signatures.filter((each) => !counting.includes(each)).map(({ index }) => index) };
}
