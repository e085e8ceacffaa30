import type { Standing } from "./book.ts";

/** How many events from the log's start the anchors in force vouch for. */
export interface Reach {
  /** By any authority or Sigstore log. */
  readonly anchored: number;
  /** By the quorum of witnesses. */
  readonly witnessed: number;
  /** By each of the two that is configured, as the log's own trust file demands. Absent with no anchor. */
  readonly all: number | undefined;
}

export const isOnline = ({ added }: Standing): boolean => added.body.everySeconds !== null;

const isWitness = ({ added }: Standing) => added.body.kind === "witness";

export function reachOfAnchors(standings: readonly Standing[], quorum: number): Reach {
  const sizes = (some: readonly Standing[]) => some.map(({ recorded }) => recorded?.body.size ?? 0);
  const stampers = sizes(standings.filter((standing) => !isWitness(standing)));
  const anchored = Math.max(0, ...stampers);
  const witnessed = sizes(standings.filter(isWitness)).sort((one, other) => other - one)[quorum - 1] ?? 0;
  const demanded = [...(stampers.length > 0 ? [anchored] : []), ...(quorum > 0 ? [witnessed] : [])];
  return { anchored, witnessed, all: demanded.length > 0 ? Math.min(...demanded) : undefined };
}

export function isLate({ added, waitingSince }: Standing, now: number): boolean {
  return now - waitingSince > added.body.deadlineSeconds * 1000;
}

/** Anchoring is overdue when too few witnesses are on time, or when there are other anchors and none of them is. */
export function isOverdue(standings: readonly Standing[], quorum: number, now: number): boolean {
  const onTime = standings.filter((standing) => !isLate(standing, now));
  const lacksStamp = !standings.every(isWitness) && onTime.every(isWitness);
  return lacksStamp || onTime.filter(isWitness).length < quorum;
}
