import type { Event } from "../../flow/events/event.ts";
import { ROUTINE } from "../../flow/events/streams.ts";
import { PolicyShelf } from "../../flow/governance/policy-shelf.ts";
import { noteGap } from "../../flow/governance/routine.ts";
import type { Governance } from "../../flow/governance/state.ts";
import { LIMITS } from "../../flow/limits.ts";
import { Replay } from "../../flow/replay/replay.ts";
import { findRules } from "../../flow/rules.ts";
import { textDigest } from "../../ledger/format/commitment.ts";
import type { Sha256 } from "../../ledger/format/sha256.ts";
import { Flaw, type PackFiles, Unchecked } from "../archive/files.ts";
import { readText } from "../archive/read-text.ts";
import { Checker, type Violation } from "../checker/checker.ts";
import { PATHS, type Scope } from "../pack/manifest.ts";

/**
 * Decides every event again under the pack's policies, which checks each signature against the key enrolled then, and
 * has the second checker restate the invariants.
 */
export class RulesCheck {
  readonly #sha256: Sha256;
  readonly #files: PackFiles;
  readonly #scope: Scope;
  readonly #policies = new PolicyShelf();
  readonly #replay = new Replay(this.#policies);
  readonly #checker = new Checker();

  constructor(sha256: Sha256, files: PackFiles, scope: Scope) {
    this.#scope = scope;
    this.#sha256 = sha256;
    this.#files = files;
  }

  get governance(): Governance {
    return this.#replay.governance;
  }

  /** Before the event that puts the policy in force. */
  async shelve(digest: string): Promise<void> {
    if (this.#policies.has(digest)) return;
    const path = PATHS.policy(digest);
    const text = await readText(this.#files, path, LIMITS.policyBytes);
    if (textDigest(this.#sha256, text) !== digest) throw new Flaw(path, "is not the policy that was put in force.");
    this.#policies.add(digest, text);
  }

  faultsOf(event: Event): string[] {
    const faults: string[] = [];
    const isInPeriod = this.#scope.kind === "period" && event.index >= this.#scope.first;
    if (isInPeriod && event.stream === ROUTINE && !noteGap(this.governance.routine, event).isWhole)
      faults.push("an earlier event of the routine stream that it depends on is missing");
    for (const { detail } of this.#replay.step(event)) faults.push(`it does not replay. ${detail}`);
    const { rulesVersion } = this.governance;
    if (!findRules(rulesVersion)) {
      const since = `From event ${event.index} on, the log follows version ${rulesVersion} of the rules`;
      throw new Unchecked(undefined, `${since}, which this verifier does not know. Check it with a later Flowledger.`);
    }
    for (const violation of this.#checker.step(event)) faults.push(broken(violation));
    return faults.map((fault) => fault.replace(/\.$/, ""));
  }

  faultAtEnd(): string | undefined {
    return this.#replay.finish() ?? this.#checker.finish().map(broken)[0];
  }
}

const broken = ({ index, detail }: Violation) => `the second checker objects to event ${index}. ${detail}`;
