/** Lowest first. Joined by minimum. */
export const INTEGRITIES = ["untrusted", "endorsed", "trusted"] as const;
/** Lowest first. Joined by maximum. */
export const CONFIDENTIALITIES = ["public", "internal", "confidential", "secret"] as const;

export type Integrity = (typeof INTEGRITIES)[number];
export type Confidentiality = (typeof CONFIDENTIALITIES)[number];

/** Spelled as in a policy, in leaves and on screens: `untrusted confidential`. */
export type Label = `${Integrity} ${Confidentiality}`;

/** What has no label. */
export const UNLABELLED: Label = "untrusted secret";
/** Changes nothing that it is joined with. */
export const NEUTRAL: Label = "trusted public";

export const makeLabel = (integrity: Integrity, confidentiality: Confidentiality): Label =>
  `${integrity} ${confidentiality}`;

export const LABELS: readonly Label[] = INTEGRITIES.flatMap((i) => CONFIDENTIALITIES.map((c) => makeLabel(i, c)));

const PARTS = Object.fromEntries(LABELS.map((label) => [label, label.split(" ")])) as Record<
  Label,
  [Integrity, Confidentiality]
>;

export const integrityOf = (label: Label): Integrity => PARTS[label][0];
export const confidentialityOf = (label: Label): Confidentiality => PARTS[label][1];

export const isUntrusted = (label: Label): boolean => integrityOf(label) === "untrusted";

export function isWithin(level: Confidentiality, clearance: Confidentiality): boolean {
  return CONFIDENTIALITIES.indexOf(level) <= CONFIDENTIALITIES.indexOf(clearance);
}

export function join(a: Label, b: Label): Label {
  if (a === b) return a;
  const [integrityA, levelA] = PARTS[a];
  const [integrityB, levelB] = PARTS[b];
  return makeLabel(
    INTEGRITIES.indexOf(integrityA) <= INTEGRITIES.indexOf(integrityB) ? integrityA : integrityB,
    isWithin(levelA, levelB) ? levelB : levelA,
  );
}

export const withIntegrity = (label: Label, integrity: Integrity): Label =>
  makeLabel(integrity, confidentialityOf(label));

export const withConfidentiality = (label: Label, level: Confidentiality): Label =>
  makeLabel(integrityOf(label), level);
