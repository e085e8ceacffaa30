import type { VerifierKey } from "./vkey.ts";

/** Whom a verifier believes. docs/evidence.md describes the file that it is read from. */
export interface Trust {
  readonly logKeys: readonly LogKey[];
  readonly witnesses: readonly VerifierKey[];
  readonly quorum: Quorum | undefined;
  /** Certificates of RFC 3161 authorities or their roots, in DER. */
  readonly authorities: readonly Uint8Array[];
  /** Sigstore trusted roots, as JSON. */
  readonly sigstoreRoots: readonly string[];
  /** SPKI in base64. If there is any, Sigstore entries made with another key do not count. */
  readonly anchorKeys: readonly string[];
  /** How long an event may have waited for its first anchor. */
  readonly withinSeconds: number | undefined;
}

export interface LogKey {
  readonly key: VerifierKey;
  /** A retired key is believed for no larger tree. */
  readonly retiredAt?: number | undefined;
}

export type Quorum = VerifierKey | { readonly needed: number; readonly members: readonly Quorum[] };

export const NO_TRUST: Trust = {
  logKeys: [],
  witnesses: [],
  quorum: undefined,
  authorities: [],
  sigstoreRoots: [],
  anchorKeys: [],
  withinSeconds: undefined,
};

/** The keys that may sign for a tree of `size` leaves. */
export function keysFor(logKeys: readonly LogKey[], size: number): VerifierKey[] {
  return logKeys.filter(({ retiredAt }) => size <= (retiredAt ?? size)).map(({ key }) => key);
}

/** The most that a quorum vouches for, given the most (a size, or a time) that each witness does. */
export function quorumReach(quorum: Quorum, reachOfWitness: (witness: VerifierKey) => number): number {
  if (!("members" in quorum)) return reachOfWitness(quorum);
  const reaches = quorum.members.map((member) => quorumReach(member, reachOfWitness));
  return reaches.sort((one, other) => other - one)[quorum.needed - 1] ?? 0;
}

/** How many events a successor took over from the log of this name: where that log's last key was retired. */
export function inheritedFrom({ logKeys }: Trust, origin: string): number | undefined {
  return logKeys.findLast(({ key }) => key.name === origin)?.retiredAt;
}
