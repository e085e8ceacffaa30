import type { Head } from "./log.ts";
import type { LogPlace } from "./open.ts";
import { EMPTY_HEAD } from "./store/head.ts";
import { checkTextPages, checkVaultPages } from "./verify/content.ts";
import type { Damage } from "./verify/damage.ts";
import { readEnds } from "./verify/ends.ts";
import { checkEvents } from "./verify/events.ts";

export type Verification =
  /** `signedSize` is that of the checkpoint in the data folder. A removed tail shows only up to there. */
  (Head & { readonly ok: true; readonly signedSize: number }) | (Damage & { readonly ok: false });

export interface VerifyOptions extends LogPlace {
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/**
 * Checks every stored event, tree node, value and text, in bounded memory. It writes nothing, needs no open log, and can
 * run beside one. It throws only where it cannot tell: the database is not available, or the keys are another log's.
 */
export async function verifyLog(options: VerifyOptions): Promise<Verification> {
  const ends = await readEnds(options);
  if ("cause" in ends) return { ok: false, ...ends };
  const { store, stored, signed, putBack } = ends;
  const { size, root } = stored.head ?? EMPTY_HEAD;

  const inEvents = await checkEvents(store, stored, signed, options.onProgress);
  const inContent = await finish(checkVaultPages(store, 0, inEvents === undefined ? size : (inEvents.index ?? 0)));
  const found = inContent ?? inEvents ?? putBack ?? (await finish(checkTextPages(store, "")));
  return found === undefined ? { ok: true, size, root, signedSize: signed.size } : { ok: false, ...found };
}

async function finish<Result>(steps: AsyncGenerator<unknown, Result>): Promise<Result> {
  for (let step = await steps.next(); ; step = await steps.next()) if (step.done) return step.value;
}
