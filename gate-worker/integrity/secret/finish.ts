import { setTimeout } from "node:timers/promises";
import { eq, lt } from "drizzle-orm";
import { logins } from "../../../db/schema/login.ts";
import { subjectIndex } from "../../../db/schema/subjects.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { counted } from "../../../flow/wording.ts";
import type { RewriteStep } from "../../../ledger/log.ts";
import { createRecorder, kept, type Services } from "../../core/index.ts";
import { revokeConsoleKeys } from "../../governance/index.ts";
import { alone, dropStaleProjections } from "../../worker/index.ts";

/** Beside a gate that is writing, it works for a fifth of the time. */
const REST_PER_WORK = 4;
const WAIT_MS = 250;

export interface Finishing {
  readonly abandonsDamaged?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
  onStep?(step: RewriteStep): void;
  /** Called once, if another process is doing the work. */
  onWait?(): void;
}

export const isRotating = ({ log: { secrets } }: Services): boolean => secrets.oldest < secrets.inForce;

/** The work in this process, which a command follows if the server began it. */
const running = kept((): { step?: RewriteStep | undefined; isAtWork?: boolean } => ({}));

/** Rewrites all that is under an earlier secret, and retires those. If another process is at it, this waits. */
export async function finishRotation(services: Services, finishing: Finishing = {}): Promise<void> {
  const here = running(services);
  for (let hasWaited = false; isRotating(services); await services.log.refresh()) {
    if (here.isAtWork) {
      if (here.step) finishing.onStep?.(here.step);
    } else {
      here.isAtWork = true;
      const onStep = (step: RewriteStep) => {
        here.step = step;
        finishing.onStep?.(step);
      };
      const didRun = await alone(services, "rotation", () => retire(services, { ...finishing, onStep })).finally(() =>
        Object.assign(here, { isAtWork: false, step: undefined }),
      );
      if (didRun) continue;
      if (!hasWaited) finishing.onWait?.();
      hasWaited = true;
    }
    await setTimeout(WAIT_MS, undefined, { signal: finishing.signal });
  }
}

async function retire(services: Services, finishing: Finishing): Promise<void> {
  const { log, gate, database, keys } = services;
  await log.refresh();
  if (!isRotating(services)) return;
  const { inForce } = log.secrets;
  const damaged = await rewrite(services, finishing);
  if (damaged.size > 0 && !finishing.abandonsDamaged) throw refuseDamaged(damaged);
  // Nothing accepts these any more, but a dump would still show them to whoever has the old secret.
  await database.drizzle.delete(logins).where(lt(logins.secret, inForce));
  await dropStaleProjections(services);
  // Its other rows cannot be read without this one.
  await database.drizzle.delete(subjectIndex).where(eq(subjectIndex.segment, 0));
  await gate.write(
    (transaction, governance) => {
      if (log.secrets.oldest >= inForce) return;
      const recorder = createRecorder(transaction, governance);
      // An instance that had not yet heard of the rotation may have made one.
      revokeConsoleKeys(recorder, keys.secrets, inForce);
      recorder.append("secret.retired", CONSOLE, { before: inForce, abandoned: damaged.size });
    },
    { secrets: { oldest: inForce } },
  );
}

/** Returns the events whose rows are damaged. */
async function rewrite({ log, isGateBusy }: Services, finishing: Finishing): Promise<Set<number>> {
  const { abandonsDamaged = false, signal } = finishing;
  const damaged = new Set<number>();
  let [started, size] = [performance.now(), log.head.size];
  for await (const step of log.rewrite({ abandonsDamaged })) {
    for (const index of step.damaged) damaged.add(index);
    finishing.onStep?.(step);
    const isGateWriting = isGateBusy() || log.head.size > size;
    size = log.head.size;
    await setTimeout(isGateWriting ? REST_PER_WORK * (performance.now() - started) : 0, undefined, { signal });
    started = performance.now();
  }
  return damaged;
}

function refuseDamaged(damaged: ReadonlySet<number>): Refusal {
  const first = [...damaged].reduce((one, other) => Math.min(one, other));
  return new Refusal(
    "conflict",
    `The old secret is still needed: the rows of ${counted(damaged.size, "event")} were changed from outside, first at event ${first}. ` +
      'Put them back from a backup and run "flowledger keyset rotate" again, or give them up with --abandon-damaged.',
  );
}
