import { printable } from "../../flow/wording.ts";
import type { Flaw } from "../archive/files.ts";

/** How much a verdict is worth, and the words that its headline opens with. */
export const STANDINGS = {
  witnessed: "Verified and witnessed",
  anchored: "Verified and anchored",
  signed: "Verified, but only signed",
  "partly-checked": "Verified but for its Sigstore anchors",
  "self-consistent": "Self-consistent only",
  failed: "Failed",
} as const;
export type Standing = keyof typeof STANDINGS;

/** What a check found, in words that the command and the page show alike. */
export interface Verdict {
  readonly ok: boolean;
  /** False if the keys came from the evidence itself, which then proves only that it agrees with itself. */
  readonly trusted: boolean;
  readonly standing: Standing;
  readonly headline: string;
  /** The last event that it covers. Null on a failure. */
  readonly through: number | null;
  readonly proved: readonly string[];
  readonly notProved: readonly string[];
  readonly flaws: readonly { readonly file: string | null; readonly message: string }[];
}

/** A key holder can make any number of flaws, and the first few say it all. */
export const MAX_FLAWS = 20;

export function failure(flaws: readonly Flaw[], trusted: boolean): Verdict {
  return {
    ok: false,
    trusted,
    standing: "failed",
    headline: `${STANDINGS.failed}: this evidence does not verify. Do not rely on it.`,
    through: null,
    proved: [],
    notProved: [],
    flaws: flaws.slice(0, MAX_FLAWS).map(({ file, message }) => ({
      file: file ?? null,
      message: printable(file === undefined ? message : `${file} ${message}`),
    })),
  };
}
