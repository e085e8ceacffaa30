import type { CallFacts } from "../decide/check-call.ts";
import { type Command, eventToCommand } from "../decide/command.ts";
import { decide } from "../decide/decide.ts";
import { type Draft, type Event, isGovernanceEvent, isRunEvent, type RunEventType } from "../events/event.ts";
import { rootRunId } from "../events/streams.ts";
import type { Lists, RunContent } from "../examine/content.ts";
import { isCounting } from "../examine/draws.ts";
import { examine } from "../examine/examine.ts";
import { evolveGovernance } from "../governance/evolve.ts";
import { permit } from "../governance/permit.ts";
import type { PolicyShelf } from "../governance/policy-shelf.ts";
import { noteGap } from "../governance/routine.ts";
import { type Governance, initialGovernance, requireUnexpired } from "../governance/state.ts";
import { isRefusal } from "../refusal.ts";
import { eventSite, evolve } from "../run/evolve.ts";
import { type CommandSite, resolveScope, type Scope } from "../run/scope.ts";
import { type Family, initialFamily, requireRun } from "../run/state.ts";
import { difference } from "./difference.ts";
import { type Hash, INITIAL_DIGEST, nextDigest } from "./state-digest.ts";

/** An event that the rules would not have written. The detail names fields and rules, never content. */
export interface Divergence {
  readonly index: number;
  readonly detail: string;
  /** It follows the rules, and only its facts differ, which another examiner made. That is no sign of tampering. */
  readonly isOfOtherExaminer?: true;
}

/** A family's content up to and including the event, and the lists in force. Only where none of it is erased. */
export interface Vault {
  readonly content: RunContent;
  readonly lists: Lists;
  /** The name of the examiner that is at work here. */
  readonly examiner: string;
  /** What `examine` gives for this event, where the caller has run it already. */
  readonly examined?: Command | undefined;
}

const causeOf = (error: unknown): string => (isRefusal(error) ? error.message : "It cannot be folded.");

/**
 * Folds events as the gate did, and decides each command again from its leaf. It needs all of the governance stream,
 * and of each run all earlier events of its family; any other event may be left out. Shelve a policy before its
 * `tree.changed`.
 */
export class Replay {
  readonly governance: Governance;
  /** By root run. A family is dropped when its root closes. */
  readonly families = new Map<string, Family>();
  digest: string;
  readonly #hash: Hash | undefined;
  /** The events that the last command must be followed by, from index `#dueAt` on. */
  #due: Draft[] = [];
  #dueAt = 0;

  /** Without a hash it keeps no digest. */
  constructor(policies: PolicyShelf, hash?: Hash, digest = INITIAL_DIGEST) {
    this.governance = initialGovernance(policies);
    this.#hash = hash;
    this.digest = digest;
  }

  /** No command is half replayed, so this is a place to stop and to resume from. */
  get isSettled(): boolean {
    return this.#due.length === 0;
  }

  /** Checks the event, then folds it. With the vault its facts are checked too. */
  step(event: Event, vault?: Vault): Divergence[] {
    const due = this.#dueAt === event.index ? this.#due.shift() : undefined;
    this.#dueAt = event.index + 1;
    const missing = due ? undefined : this.finish();
    const place = isRunEvent(event) ? this.#placeOf(event) : undefined;
    const wrong = due ? mismatch(due, event) : this.#check(event, place);
    const facts = !due && !wrong && place && vault && isRunEvent(event) ? checkFacts(place, event, vault) : undefined;
    let unfolded: string | undefined;
    try {
      this.#fold(event, place, this.#hash);
    } catch (error) {
      unfolded = causeOf(error);
    }
    if ((missing ?? wrong ?? unfolded ?? facts) === undefined) return [];
    const found = new Set([missing, wrong, unfolded].filter((detail) => detail !== undefined));
    return [...[...found].map((detail) => ({ index: event.index, detail })), ...(facts ? [facts] : [])];
  }

  /** What is missing, if the events end inside a command. */
  finish(): string | undefined {
    const missing = this.#due[0];
    if (!missing) return undefined;
    this.#due = [];
    return `A ${missing.type} event that the command before it calls for is missing.`;
  }

  /** Folds an event that was checked before, to pick up where an earlier replay stopped. */
  restore(event: Event): void {
    this.#fold(event, isRunEvent(event) ? this.#placeOf(event) : undefined);
  }

  #placeOf(event: Event): CommandSite {
    const root = rootRunId(event.stream.slice(event.stream.indexOf("/") + 1));
    return eventSite(this.governance, this.families.get(root) ?? initialFamily(), event);
  }

  /** Only an event of a run has a place. */
  #fold(event: Event, place: CommandSite | undefined, hash?: Hash): void {
    if (isGovernanceEvent(event)) evolveGovernance(this.governance, event);
    if (!place || !isRunEvent(event)) return;
    const { family, runId } = place;
    evolve(this.governance, family, event);
    if (hash) this.digest = nextDigest(hash, this.digest, family, requireRun(family, runId), event);
    if (event.type === "run.opened") this.families.set(rootRunId(runId), family);
    if (event.type === "run.closed" && runId === rootRunId(runId)) this.families.delete(runId);
  }

  #check(event: Event, place: CommandSite | undefined): string | undefined {
    try {
      requireUnexpired(this.governance, event.actor, event.time);
      if (isGovernanceEvent(event)) {
        this.governance.routine = noteGap(this.governance.routine, event);
        permit(this.governance, event);
      }
      return place && isRunEvent(event) ? this.#decideAgain(event, place) : undefined;
    } catch (error) {
      return `The rules refuse it. ${causeOf(error)}`;
    }
  }

  #decideAgain(event: Event<RunEventType>, place: CommandSite): string | undefined {
    const command = eventToCommand(event);
    if (!command) return `No command calls for this ${event.type} event.`;
    if (event.type === "run.opened" && event.seq !== 0) return "The run was opened before.";
    if (event.type === "call.decided" && event.body.rules !== this.governance.rulesVersion) {
      return `It claims version ${event.body.rules} of the rules, but version ${this.governance.rulesVersion} is in force.`;
    }
    this.#due = decide(place, command, "facts" in event.body ? event.body.examiner : undefined);
    const first = this.#due.shift();
    return first && mismatch(first, event);
  }
}

function mismatch({ type, stream, actor, body }: Draft, event: Event): string | undefined {
  if (type !== event.type) return `The rules give a ${type} event here.`;
  if (stream !== event.stream || actor !== event.actor) return "The rules give another stream or actor.";
  const path = difference(body, event.body);
  return path && `The rules give another ${path.join(".")}.`;
}

function checkFacts(place: CommandSite, event: Event<RunEventType>, vault: Vault): Divergence | undefined {
  const command = eventToCommand(event);
  if (!command || !("facts" in event.body)) return undefined;
  const { index } = event;
  let detail: string | undefined;
  try {
    detail = factMismatch(place, command, vault);
  } catch (error) {
    detail = `The rules refuse it. ${causeOf(error)}`;
  }
  if (detail === undefined) return undefined;
  const { examiner } = event.body;
  if (examiner === vault.examiner) return { index, detail };
  const maker = examiner === undefined ? "the first release's examiner" : `examiner ${examiner}`;
  const why = `Its facts were made by ${maker} and checked by examiner ${vault.examiner}. An update of Flowledger, Node.js or a library can cause this.`;
  return { index, detail: `${detail} ${why}`, isOfOtherExaminer: true };
}

function factMismatch(place: CommandSite, command: Command, vault: Vault): string | undefined {
  if (!("facts" in command.body)) return undefined;
  const scope = resolveScope(place);
  const { body } = vault.examined ?? examine({ scope, content: vault.content, lists: vault.lists }, command);
  const recorded = command.type === "call.decided" ? ofContent(scope, command.body.facts) : command.body.facts;
  const examined = "facts" in body && "arguments" in body.facts ? ofContent(scope, body.facts) : undefined;
  const path = "facts" in body ? difference(examined ?? body.facts, recorded) : [];
  return path && `The content gives another facts.${path.join(".")}.`;
}

/** Leaves out what one run's content cannot show: whether anchoring was overdue, and what other calls had counted or asked. */
function ofContent({ policy }: Scope, facts: CallFacts) {
  if (!facts.controls && !facts.anchorOverdue && !facts.digests && !facts.askedElsewhere) return facts;
  const controls = facts.controls?.map((fact) => {
    const rule = policy.rules.get(fact.rule);
    return rule && isCounting(rule) && !fact.uncountable ? { rule: fact.rule, alone: fact.alone } : fact;
  });
  return {
    ...facts,
    controls,
    anchorOverdue: undefined,
    draws: undefined,
    digests: undefined,
    askedElsewhere: undefined,
  };
}
