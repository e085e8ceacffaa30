import { requireRoom } from "../../../flow/decide/guards.ts";
import type { Choice } from "../../../flow/events/value.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import { isRefusal } from "../../../flow/refusal.ts";
import type { Decision } from "../../../flow/wire/replies.ts";
import type { Caller, Services, Session, Written } from "../../core/index.ts";
import { createPace, LARGE_REQUEST_BYTES, measured, measureWithin, requireRestatable } from "../../core/index.ts";
import { receiveArguments, receiveArgumentsApart } from "./arguments.ts";
import { type CallRequest, type CallStore, decideCalls, requireBatchSize, storeCall } from "./calls.ts";
import { toDecision } from "./decision.ts";
import { eventsIn } from "./handles.ts";

/** More calls than a model sends together. Up to so many are one write. */
const MOST_AT_ONCE = 32;
/** A retry finds each part by its first call's place, so changing this would decide parts of a repeated batch twice. */
const CALLS_PER_PART = 8;

const receive = (call: CallRequest): CallRequest =>
  Object.assign({}, call, { received: receiveArguments(call.arguments, call.forms) });

async function receiveInTurns(actor: string, sent: readonly CallRequest[]): Promise<CallRequest[]> {
  const calls: CallRequest[] = [];
  const pace = createPace();
  for (const call of sent) {
    calls.push(Object.assign({}, call, { received: await receiveArgumentsApart(actor, call.arguments, call.forms) }));
    await pace(0);
  }
  return calls;
}

const toDecisions = (publicUrl: string, written: Written, calls: readonly CallRequest[]): Decision[] =>
  eventsIn(written, "call.decided").map((event, at) => toDecision(publicUrl, written, event, calls[at]?.received));

/** Decides calls that were sent together. */
export function decideBatch(
  services: Services,
  caller: Caller,
  run: string,
  sent: readonly CallRequest[],
  choice: Choice,
): Promise<{ decisions: Decision[] }> {
  const { gate } = services;
  if (sent.length > MOST_AT_ONCE) {
    const arrivedAt = performance.now();
    return gate.holdRun(run, () => decideInParts(services, { ...caller, arrivedAt }, run, sent, choice));
  }
  if (caller.bytes <= LARGE_REQUEST_BYTES) return decideAtOnce(services, caller, run, sent.map(receive), choice);
  return receiveInTurns(caller.actor, sent).then((calls) => decideAtOnce(services, caller, run, calls, choice));
}

function decideAtOnce(
  { gate, publicUrl }: Services,
  caller: Caller,
  run: string,
  calls: readonly CallRequest[],
  choice: Choice,
) {
  return gate.inRun({
    run,
    calls,
    work: (session) => decideCalls(session, run, calls, choice),
    reply: (written) => ({ decisions: toDecisions(publicUrl, written, calls) }),
    ...caller,
  });
}

/** Commits a large batch a few calls at a time, so that other agents' decisions come in between. */
async function decideInParts(
  services: Services,
  { actor, bytes, repeatable, arrivedAt }: Caller & { readonly arrivedAt: number },
  run: string,
  sent: readonly CallRequest[],
  choice: Choice,
): Promise<{ decisions: Decision[] }> {
  requireBatchSize(sent);
  const all = await receiveInTurns(actor, sent);
  const refusal = await findRefusal(services, actor, run, all);
  const decisions: Decision[] = [];
  let isRepeat = false;
  while (decisions.length < all.length) {
    isRepeat = false;
    const from = decisions.length;
    const calls = all.slice(from, from + CALLS_PER_PART);
    const part = await services.gate.inRun({
      run,
      actor,
      calls,
      bytes: Math.ceil((bytes * calls.length) / all.length),
      holdsRun: true,
      arrivedAt,
      isSequel: from > 0,
      repeatable: repeatable && {
        ...repeatable,
        // The first part stands for the whole request.
        ...(from > 0 && { key: `${repeatable.key}\n${run}\n${from}`, request: "" }),
        onRepeat() {
          isRepeat = true;
        },
      },
      work(session: Session) {
        // Not before, since a repeat gets its first reply whatever has become of the run.
        if (refusal && from === 0) throw refusal;
        // If another instance has come between, the rest is judged by a later context, which is never more trusted.
        decideCalls(session, run, calls, choice, from === 0 ? 0 : session.scope(run).run.together?.count);
      },
      reply: (written) => toDecisions(services.publicUrl, written, all.slice(from)),
    });
    decisions.push(...part);
  }
  // Whoever has decided the last part is the first to get a reply.
  if (isRepeat) repeatable?.onRepeat?.();
  return { decisions };
}

/** Why one of the calls would be refused, so that none is recorded. It tries them outside the writer. */
async function findRefusal({ gate }: Services, actor: string, run: string, calls: readonly CallRequest[]) {
  try {
    let head: { evidence: Evidence; room: number };
    const work = (session: Session) => {
      head = { evidence: session.evidence(run, "call.decided"), room: session.room };
    };
    const { evidence, room } = await gate.inRun({ run, actor, work, readsOnly: true, reply: () => head });
    requireRoom(evidence.scope, calls.length - 1);
    const [store, pace] = [createTrialStore(evidence, room), createPace()];
    for (const call of calls) {
      storeCall(store, run, call, {}, 0);
      await pace(0);
    }
    return undefined;
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
}

/** Only counts what would be stored. */
function createTrialStore(evidence: Evidence, room: number): CallStore {
  let [stored, restated] = [0, 0];
  return {
    evidence: () => evidence,
    commit(content) {
      stored += measureWithin(content, room - stored);
      return "";
    },
    keep: () => "",
    restate(commitment) {
      restated += measured(evidence.content.get(commitment));
      requireRestatable(restated);
      return commitment;
    },
  };
}
