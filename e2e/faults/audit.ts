import { isDeepStrictEqual } from "node:util";
import { toBase64 } from "../../ledger/format/base64.ts";
import { openCheckpoint } from "../../ledger/format/checkpoint.ts";
import { CompactRange } from "../../ledger/format/compact-range.ts";
import { leafHash } from "../../ledger/format/merkle.ts";
import { parseVkey } from "../../ledger/format/vkey.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import type { Acknowledgement, History, Promised } from "./history.ts";

export const RULES = {
  kept: "no acknowledged event is lost",
  once: "no idempotency key appears twice",
  approvals: "no approval is used twice",
  allowed: "no call was allowed without its event",
  checkpoints: "all checkpoints ever seen are consistent",
  replay: "replay agrees",
  time: "no event is older than the one before",
} as const;

export interface Violation {
  readonly rule: keyof typeof RULES;
  readonly detail: string;
}

/** The events that only a request causes. Each must be one that exactly one idempotency key was told of. */
const COMMANDS = new Set(["run.opened", "value.attested", "call.decided", "call.finished", "run.closed", "reported"]);

/**
 * Judges one round after another. It hashes the leaves into a tree of its own, and reads neither the product's table
 * of idempotency keys nor its tree. Every request of a round must have been answered before the round is judged.
 */
export class Audit {
  readonly #vkey;
  readonly #tree = new CompactRange(nodeSha256);
  /** By size. */
  readonly #roots = [toBase64(this.#tree.root())];
  readonly #replies = new Map<string, string>();
  readonly #toldFirst = new Set<string>();
  readonly #spentInLog = new Set<number>();
  readonly #spentInReplies = new Set<number>();
  #time = "";
  #found: Violation[] = [];

  constructor(vkey: string) {
    this.#vkey = parseVkey(nodeSha256, vkey);
  }

  get size(): number {
    return this.#tree.size;
  }

  get approvalsUsed(): number {
    return this.#spentInLog.size;
  }

  judge(history: History): Violation[] {
    this.#found = [];
    const events = history.leaves.map((leaf) => this.#append(leaf));
    if (history.size !== this.size) this.#fail("kept", `The database has ${history.size} events of ${this.size}.`);

    const unclaimed = new Set(events);
    for (const acknowledgement of history.acknowledgements) {
      if (this.#isRepeat(acknowledgement)) continue;
      for (const promised of acknowledgement.promised) this.#claim(acknowledgement.key, promised, unclaimed, history);
    }
    for (const { type, index } of unclaimed) {
      if (COMMANDS.has(type)) this.#fail("once", `No one was told of event ${index} (${type}): its write ran twice.`);
    }

    for (const note of history.checkpoints) this.#checkCheckpoint(note);
    const digests = new Set(history.replays.map(({ stateDigest }) => stateDigest));
    if (digests.size !== 1 || history.replays.some(({ divergences }) => divergences > 0)) {
      this.#fail("replay", JSON.stringify(history.replays));
    }
    return this.#found;
  }

  #append(leaf: string) {
    const event = JSON.parse(leaf);
    const { index, time, type, body } = event;
    if (index !== this.size) this.#fail("kept", `Event ${index} stands in the place of event ${this.size}.`);
    if (time < this.#time) this.#fail("time", `Event ${index} is of ${time}, after one of ${this.#time}.`);
    if (type === "call.decided" && body.verdict === "allow") this.#spend(this.#spentInLog, body.resumes, "the log");
    this.#time = time;
    this.#tree.append(leafHash(nodeSha256, leaf));
    this.#roots.push(toBase64(this.#tree.root()));
    return event;
  }

  #spend(spent: Set<number>, request: number | undefined, where: string): void {
    if (request === undefined) return;
    if (spent.has(request)) this.#fail("approvals", `Request ${request} allows two calls in ${where}.`);
    spent.add(request);
  }

  #isRepeat({ key, reply, isFirst }: Acknowledgement): boolean {
    if (isFirst && this.#toldFirst.has(key)) this.#fail("once", `Two senders of ${key} were each told to be first.`);
    if (isFirst) this.#toldFirst.add(key);
    const earlier = this.#replies.get(key);
    if (earlier === undefined) this.#replies.set(key, reply);
    else if (earlier !== reply) this.#fail("once", `${key} was answered ${earlier} and then ${reply}.`);
    return earlier !== undefined;
  }

  #claim(key: string, promised: Promised, unclaimed: Set<ReturnType<typeof JSON.parse>>, history: History): void {
    if (promised.proceed) this.#spend(this.#spentInReplies, promised.resumes, "the replies");
    const { type, index, stream, content, proceed, resumes } = promised;
    const isAsPromised = (event) =>
      (index ?? event.index) === event.index &&
      (stream ?? event.stream) === event.stream &&
      event.type === type &&
      event.body.resumes === resumes &&
      (proceed === undefined || proceed === (event.body.verdict === "allow")) &&
      isDeepStrictEqual(content, history.contents.get(event.index));
    for (const event of unclaimed) if (isAsPromised(event)) return void unclaimed.delete(event);
    this.#fail(proceed ? "allowed" : "kept", `${key} was promised ${JSON.stringify(promised)}, which the log lacks.`);
  }

  #checkCheckpoint(note: string): void {
    try {
      const { size, root } = openCheckpoint(note, [this.#vkey]);
      if (toBase64(root) !== this.#roots[size]) throw new Error(`The log of ${this.size} does not extend it.`);
    } catch (error) {
      this.#fail("checkpoints", `${(error as Error).message}\n${note}`);
    }
  }

  #fail(rule: Violation["rule"], detail: string): void {
    this.#found.push({ rule, detail });
  }
}
