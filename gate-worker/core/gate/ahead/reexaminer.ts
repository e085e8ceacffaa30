import { type Command, eventToCommand } from "../../../../flow/decide/command.ts";
import { type Event, isRunEvent } from "../../../../flow/events/event.ts";
import { rootRunId } from "../../../../flow/events/streams.ts";
import { countCall } from "../../../../flow/examine/call.ts";
import { examine, withFacts } from "../../../../flow/examine/examine.ts";
import type { Evidence } from "../../../../flow/examine/trusted-set.ts";
import type { Governance } from "../../../../flow/governance/state.ts";
import type { Vault } from "../../../../flow/replay/replay.ts";
import { eventSite } from "../../../../flow/run/evolve.ts";
import { resolveScope } from "../../../../flow/run/scope.ts";
import type { Family } from "../../../../flow/run/state.ts";
import type { LogReader } from "../../../../ledger/log.ts";
import { Allowance, TooLarge } from "../allowance.ts";
import { familyEvents } from "../load-family.ts";
import { createPace } from "../load-lanes.ts";
import { forgetContent, runJob } from "./run-job.ts";
import type { Examined } from "./script.ts";
import { describeHead, type Supplier } from "./supply.ts";

/** It takes its turns at the threads like a key. No key has such an id. */
const REPLAY = "replay";

/** Examines recorded commands again for a replay that shares the gate's thread, and so must not hold it for long. */
export class Reexaminer {
  readonly #log: LogReader;
  /** Only of the families that have needed a thread. */
  readonly #supplied = new WeakMap<Family, Supplier>();

  constructor(log: LogReader) {
    this.#log = log;
  }

  /** Call it before the event is folded. Undefined on any failure, which the replay then meets and reports itself. */
  examine(governance: Governance, family: Family, event: Event, { content, lists }: Vault) {
    const command = isRunEvent(event) && "facts" in event.body ? eventToCommand(event) : undefined;
    if (!command) return undefined;
    let evidence: Evidence | undefined;
    try {
      evidence = { scope: resolveScope(eventSite(governance, family, event)), content, lists };
      content.meter = new Allowance();
      return examine(evidence, command);
    } catch (error) {
      if (!(error instanceof TooLarge) || !evidence) return undefined;
    } finally {
      content.meter = undefined;
    }
    return this.#examineApart(evidence, command).catch(() => undefined);
  }

  /** Call it after each event. */
  take(family: Family | undefined, event: Event): void {
    if (family && isRunEvent(event)) this.#supplied.get(family)?.history.push(event);
    if (event.type === "content.erased") forgetContent();
  }

  async #examineApart(evidence: Evidence, command: Command): Promise<Command | undefined> {
    const { scope, content, lists } = evidence;
    const { governance, family, runId: run, index } = scope;
    let live = this.#supplied.get(family);
    if (!live) {
      const events = await familyEvents(this.#log, rootRunId(run), createPace());
      live = { history: events.filter((event) => event.index < index), content, contentBytes: 0 };
      this.#supplied.set(family, live);
    }
    const { setting, supply } = describeHead({ governance, live, lists }, scope);
    const script = { pieces: [], steps: [{ run, intent: command }] };
    const [step] = (await runJob<Examined>(REPLAY, { kind: "examine", setting, script }, supply)).steps;
    const facts =
      command.type === "call.decided" && step?.reading ? countCall(evidence, command.body, step.reading) : step?.facts;
    return facts && ({ type: command.type, body: withFacts(command.body, facts) } as Command);
  }
}
