import {
  assumeEvent,
  BODIES,
  BODIES_BY_STREAM,
  type Body,
  type Event,
  type GovernanceEventType,
  isGovernanceEvent,
  isRoutineType,
  type OperationEventType,
} from "../../../flow/events/event.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { CHECKS, GOVERNANCE, OPERATIONS, ROUTINE } from "../../../flow/events/streams.ts";
import type { Proposed } from "../../../flow/governance/authority.ts";
import { evolveGovernance } from "../../../flow/governance/evolve.ts";
import { permit } from "../../../flow/governance/permit.ts";
import { listDueToCarry } from "../../../flow/governance/routine.ts";
import { type Governance, requireUnexpired } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Transaction } from "../../../ledger/log.ts";
import { measured, requireFile } from "./content-limits.ts";

/** One write to the governance, routine and operations streams, at the head. */
export interface Recorder extends Pick<Transaction, "time" | "next" | "keep" | "erase"> {
  readonly governance: Governance;
  /** Puts content in the vault, and returns the commitment for an event of this write to name. */
  commit(content: Json, salt?: Uint8Array): string;
  /** The same for the text of a list or of a diff to one, which may be far larger than a value. */
  commitFile(text: string): string;
  /** A governance event must be permitted by the state before it, and takes effect at once. */
  append<Type extends GovernanceEventType | OperationEventType>(
    type: Type,
    actor: string,
    body: Body<Type>,
  ): Event<Type>;
}

function chooseStream(type: GovernanceEventType | OperationEventType, { rules }: Governance): string {
  if (isRoutineType(type)) return rules.routineStream ? ROUTINE : GOVERNANCE;
  if (Object.hasOwn(BODIES_BY_STREAM.governance, type)) return GOVERNANCE;
  return type === "log.checked" ? CHECKS : OPERATIONS;
}

export function createRecorder(transaction: Transaction, governance: Governance): Recorder {
  const { time } = transaction;
  const recorder: Recorder = {
    governance,
    time,
    get next() {
      return transaction.next;
    },
    keep: (text) => transaction.keep(text),
    erase: (refs) => transaction.erase(refs),
    commit(content, salt) {
      measured(content);
      return transaction.commit(content, salt);
    },
    commitFile: (text) => transaction.commit(requireFile(text)),
    append(type, actor, body) {
      const [issue] = BODIES[type].safeParse(body).error?.issues ?? [];
      if (issue) {
        // A message that the schema words itself is for people, who know no field by its name in the event.
        const isWorded = BODIES[type].safeParse(body, { error: () => "-" }).error?.issues[0]?.message !== "-";
        throw new Refusal("invalid", `${issue.message}${isWorded ? "" : ` (${issue.path.join(".") || type})`}.`);
      }

      requireUnexpired(governance, actor, time);
      const stream = chooseStream(type, governance);
      if (stream === GOVERNANCE || stream === ROUTINE)
        permit(governance, { type, stream, actor, body, time } as Proposed);
      const event = assumeEvent(transaction.append({ type, stream, actor, body }));
      if (isGovernanceEvent(event)) evolveGovernance(governance, event);
      const open = stream === ROUTINE && listDueToCarry(governance.routine);
      if (open) recorder.append("routine.carried", CONSOLE, { open });
      return event as Event<typeof type>;
    },
  };
  return recorder;
}
