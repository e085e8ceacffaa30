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

const LEVELS = new Map<string, Level>(
  TRUST.flatMap((first, trust) =>
    SECRECY.map((second, secrecy) => [`${first} ${second}`, { trust, secrecy }] as const),
  ),
);

/** An absent label restricts nothing. */
export function parseLevel(label: string | undefined): Level {
  const level = label === undefined ? BEST : LEVELS.get(label);
  if (!level) throw new Broken("It has a label that does not exist.");
  return level;
}

export const formatLevel = ({ trust, secrecy }: Level): string => `${TRUST[trust]} ${SECRECY[secrecy]}`;

export function mix(...levels: readonly Level[]): Level {
  let { trust, secrecy } = BEST;
  for (const level of levels) {
    trust = Math.min(trust, level.trust);
    secrecy = Math.max(secrecy, level.secrecy);
  }
  return { trust, secrecy };
}

/** More trusted, or less secret. */
export const risesAbove = (level: Level, ceiling: Level): boolean =>
  level.trust > ceiling.trust || level.secrecy < ceiling.secrecy;
