import { Broken } from "./leaf.ts";

/** A label as two numbers. Mixing two can only lower the trust and raise the secrecy. */
export interface Level {
  readonly trust: number;
  readonly secrecy: number;
}

const TRUST = ["untrusted", "endorsed", "trusted"];
const SECRECY = ["public", "internal", "confidential", "secret"];

export const BEST: Level = { trust: 2, secrecy: 0 };
export const WORST: Level = { trust: 0, secrecy: 3 };

/** An absent label restricts nothing. */
export function levelOf(label: string | undefined): Level {
  if (label === undefined) return BEST;
  const [first = "", second = ""] = label.split(" ");
  const level = { trust: TRUST.indexOf(first), secrecy: SECRECY.indexOf(second) };
  if (level.trust < 0 || level.secrecy < 0) throw new Broken("It has a label that does not exist.");
  return level;
}

export const wordsOf = ({ trust, secrecy }: Level): string => `${TRUST[trust]} ${SECRECY[secrecy]}`;

export const mix = (...levels: readonly Level[]): Level =>
  levels.reduce(
    (all, one) => ({ trust: Math.min(all.trust, one.trust), secrecy: Math.max(all.secrecy, one.secrecy) }),
    BEST,
  );

/** More trusted, or less secret. */
export const risesAbove = (level: Level, ceiling: Level): boolean =>
  level.trust > ceiling.trust || level.secrecy < ceiling.secrecy;
