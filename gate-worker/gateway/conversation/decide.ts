import type { Event } from "../../../flow/events/event.ts";
import type { Turn } from "../../../flow/events/value.ts";
import { requireSystem } from "../../../flow/governance/state.ts";
import type { Label } from "../../../flow/label.ts";
import type { Scope } from "../../../flow/run/scope.ts";
import type { Decision } from "../../../flow/wire/replies.ts";
import type { ModelCall, Reply } from "../../../sdk/models/item.ts";
import { eventIn, eventsIn, receiveArguments, storeCalls, toDecision } from "../../agents/index.ts";
import type { Services, Session, Written } from "../../core/index.ts";
import type { Asker } from "../http/asker.ts";
import { digest, listKnown } from "./digests.ts";
import { Entrance } from "./enter.ts";
import { type Memory, type ReplyRecord, recall } from "./memory.ts";
import { RETRY_MS } from "./recognise.ts";

export interface Verdict {
  readonly call: ModelCall;
  readonly decision: Decision;
  /** The decision was made for an earlier attempt, or by signatures, so the reply's own record does not lead to it. */
  readonly isApart?: boolean;
  /** An earlier attempt got this call and may have run it, so it is withheld though it was allowed. */
  readonly isRepeated?: boolean;
  /** Its request is still open. */
  readonly isPending?: boolean;
}

export const goesOn = ({ decision, isRepeated }: Verdict): boolean => decision.proceed && !isRepeated;

export const digestChoice = ({ tool, arguments: given }: ModelCall): string => digest([tool, given]);

export interface Deciding {
  readonly asker: Asker;
  readonly run: string;
  /** The digest of the agent's request. */
  readonly request: string;
  /** Whether no other chat could have sent this very request. */
  readonly isOwn: boolean;
}

/** The decisions that have spent signatures or drawn on a limit for this same request, and have no outcome yet. */
function findSpent({ governance, system, time }: Scope, memory: Memory, request: string) {
  // A stopped system decides the call anew, and so blocks it.
  if (requireSystem(governance, system).mode !== "enforce") return [];
  return [...(memory.requests.get(request)?.values() ?? [])].filter(({ call: { decided, finished } }) => {
    const isCounted = decided.body.facts.draws !== undefined || decided.body.resumes !== undefined;
    return isCounted && !finished && Date.parse(time) - Date.parse(decided.time) < RETRY_MS;
  });
}

/** Records a reply, and decides its calls together. */
export function decideReply(
  { gate, publicUrl }: Services,
  { asker, run, request, isOwn }: Deciding,
  reply: Reply,
  turn: Turn,
): Promise<{ verdicts: Verdict[]; label: Label; memory: Memory }> {
  const calls = reply.calls.map((call) => ({ ...call, received: receiveArguments(call.arguments) }));
  let earlier: (Event<"call.decided"> | undefined)[] = [];
  let memory: Memory;

  function work(session: Session): void {
    const evidence = session.evidence(run, "value.written");
    memory = recall(evidence);
    const spent = findSpent(evidence.scope, memory, request);
    earlier = calls.map((call) => {
      const at = spent.findIndex((handed) => handed.digest === digestChoice(call));
      return at < 0 ? undefined : spent.splice(at, 1)[0]?.call.decided;
    });
    const fresh = calls.filter((_, at) => !earlier[at]);
    new Entrance(session, run, memory).enterFetched(reply);
    const record: ReplyRecord = {
      ...(reply.texts.length > 0 && { text: reply.texts.join("") }),
      calls: fresh.map((call) => ({ tool: call.tool, id: call.id, digest: digestChoice(call) })),
      request,
      known: listKnown(reply),
    };
    const commands = storeCalls(session, run, fresh, {});
    // Even a lone call is read before the record is written, so that a large one leaves nothing to undo.
    if (commands.length === 1) session.foresee(run, commands);
    session.execute(run, { type: "value.written", body: { content: session.keep(record), choice: {}, turn } });
    for (const body of commands) session.execute(run, { type: "call.decided", body });
  }

  function judge(written: Written): Verdict[] {
    const decided = eventsIn(written, "call.decided");
    return calls.map(({ received, ...call }, at) => {
      const event = earlier[at] ?? decided.shift();
      if (!event) throw new Error("A call has no decision");
      const decision = toDecision(publicUrl, written, event, received);
      if (!earlier[at]) return { call, decision };
      // Only a client that says that it got no reply gets the call again. A signed one must also be the same chat's.
      const isLost =
        asker.idempotencyKey !== undefined || (asker.isRetry && (isOwn || event.body.resumes === undefined));
      return { call, decision, isApart: true, isRepeated: !isLost };
    });
  }

  return gate.inRun({
    run,
    actor: asker.actor,
    calls,
    work,
    reply: (written) => ({ verdicts: judge(written), label: eventIn(written, "value.written").body.label, memory }),
  });
}
