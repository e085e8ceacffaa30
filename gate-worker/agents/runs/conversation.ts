import type { z } from "zod";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { isBeforeRecovery } from "../../../flow/governance/recovery.ts";
import type { Continuation } from "../../../flow/run/carried.ts";
import { handOverAsOf } from "../../../flow/run/continuation.ts";
import type { openRequest } from "../../../flow/wire/requests.ts";
import { type Caller, familyEvents, randomId, type Services, type Session } from "../../core/index.ts";
import { enterSilentTurn } from "./attest.ts";
import { IDLE_MS } from "./close-idle.ts";
import { eventIn } from "./handles.ts";
import { openRun, toRunReply } from "./lifecycle.ts";

type Opening = z.infer<typeof openRequest> & { readonly system: string };

/** Opens a run, unless the caller's `repeatable` has opened one before. */
export function openOnce(services: Services, caller: Caller, opening: Opening, continues?: Continuation) {
  const run = randomId("r");
  return services.gate.inRun({
    ...caller,
    run,
    opens: opening.system,
    work: (session) => openRun(services, session, run, Object.assign({}, opening, { imported: false, continues })),
    reply: (written) => {
      const reply = toRunReply(services, eventIn(written, "run.opened"));
      return { reply, isNew: reply.run === run };
    },
  });
}

/**
 * The event that closed a run as idle, if one did. A run that its agent closed has ended for good. So has one that a
 * recovery closed, since it may have read more than the log shows.
 */
async function findIdleClose({ log, gate }: Services, run: string): Promise<number | undefined> {
  const events = await familyEvents(log, run);
  const [closed, last] = [events.at(-1), events.findLast(({ actor }) => actor !== CONSOLE)];
  if (closed?.actor !== CONSOLE || !last) return undefined;
  const wasIdle = Date.parse(closed.time) - Date.parse(last.time) >= IDLE_MS;
  return wasIdle && !isBeforeRecovery(gate.governance, last.index) ? closed.index : undefined;
}

/** The run that a conversation is in now. Where the server closed that as idle, a new one goes on with its taint. */
export async function openConversation(services: Services, { actor, bytes }: Caller, opening: Opening) {
  const { gate, pseudonyms } = services;
  // The model and the agent's version may change between two turns, so they are no part of the comparison.
  const request = opening.person === undefined ? "" : pseudonyms.person(opening.person);
  let key = `conversation ${actor} ${opening.system} ${opening.conversation}`;
  let continues: Continuation | undefined;
  for (;;) {
    const { reply, isNew } = await openOnce(
      services,
      { actor, bytes, repeatable: { key, request } },
      opening,
      continues,
    );
    if (isNew) return reply;
    const { run } = reply;
    const isClosed = await gate.inspect(run, actor, (scope) => scope.run.closed);
    const closedAt = isClosed ? await findIdleClose(services, run) : undefined;
    if (closedAt === undefined) {
      const work = (session: Session) => enterSilentTurn(session, run);
      return opening.context ? reply : gate.inRun({ actor, run, work, reply: () => reply });
    }
    continues = await gate.inspect(run, actor, (scope) => handOverAsOf(scope, closedAt));
    key = `continuation ${run}`;
  }
}
