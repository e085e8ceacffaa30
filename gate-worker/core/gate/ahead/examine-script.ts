import { hash } from "node:crypto";
import type { Command, Intent } from "../../../../flow/decide/command.ts";
import { readCall } from "../../../../flow/examine/call.ts";
import { examine, withFacts } from "../../../../flow/examine/examine.ts";
import { indexAttested } from "../../../../flow/examine/index-attested.ts";
import type { Evidence } from "../../../../flow/examine/trusted-set.ts";
import type { CallCommand } from "../../../../flow/run/call-inputs.ts";
import { type CommandSite, resolveScope } from "../../../../flow/run/scope.ts";
import { hashContent } from "../../../../ledger/write/hash-content.ts";
import { computeWithin, fitWithin, measured, measureWithin, requireRestatable } from "../content-limits.ts";
import { Counting, type Reading } from "../counting.ts";
import { listCallKeys } from "../other-runs.ts";
import { inPlace } from "../session.ts";
import { foldProvisionally } from "./fold.ts";
import type { Setting, Supply } from "./job.ts";
import { fetchLists, type Replica, withReplica } from "./replica.ts";
import {
  describeOutcome,
  type Examined,
  type ExaminedStep,
  findPiece,
  type HashedPiece,
  nameStep,
  type Piece,
  PROVISIONAL,
  type Script,
  type Step,
} from "./script.ts";

/** Whether an earlier step of the same write can change this one's facts. */
function looksBack({ intent: { type, body } }: Step): boolean {
  if (type === "call.decided") return body.position === 0;
  if (type === "call.finished") return body.call < 0;
  return type === "value.computed" || type === "plan.branched";
}

/** How many of the first steps must be decided here too, for the later ones to be examined. Mostly none. */
function countFolded(steps: readonly Step[]): number {
  const before = steps.slice(
    0,
    Math.max(steps.findLastIndex(looksBack), steps[0]?.intent.type === "run.opened" ? 1 : 0),
  );
  // What a model wrote changes no context, and offers no match.
  return before.every(({ intent }) => intent.type === "value.written") ? 0 : before.length;
}

/** Runs the same rules as the gate and a replay, on a replica. */
class Examination {
  readonly #replica: Replica;
  readonly #site: Omit<CommandSite, "runId" | "index">;
  readonly #held: Pick<Evidence, "content" | "lists">;
  /** Only imports have calls that are decided here, and those are judged by their own calls alone. */
  readonly #counting = new Counting("supposed");
  readonly #pieces: HashedPiece[] = [];
  /** The index of each folded step. */
  readonly #indexes: number[] = [];
  #next = PROVISIONAL;
  /** Of the first call that is not folded, which need not be the first of its batch. */
  #position: number | undefined;
  #room: number;
  #restatedBytes = 0;

  constructor(replica: Replica, setting: Setting, supply: Supply) {
    const { actor, time, room } = setting;
    this.#replica = replica;
    this.#site = { governance: replica.catchUp(setting, supply), family: replica.family, actor, time };
    this.#held = { content: replica.content, lists: fetchLists(setting, supply) };
    this.#room = room;
  }

  evidence(run: string): Evidence {
    return { scope: resolveScope(this.#place(run)), ...this.#held };
  }

  hash(piece: Piece): HashedPiece {
    const { content, bytes } = this.#make(piece);
    const hashed = hashContent(
      content,
      "salt" in piece && piece.salt ? Buffer.from(piece.salt, "base64url") : undefined,
    );
    if (piece.kind !== "restate") {
      this.#room -= bytes;
      this.#replica.offer(hashed.commitment, content);
    }
    const isKnown = piece.kind === "restate" || (piece.kind !== "compute" && piece.content === content);
    this.#pieces.push({ ...hashed, size: bytes, content: isKnown ? undefined : content });
    return this.#pieces.at(-1) as HashedPiece;
  }

  examine(scripted: Step, isFolded: boolean): ExaminedStep {
    const text = JSON.stringify(scripted, (_, part) => {
      const place = typeof part === "string" ? findPiece(part) : undefined;
      return place === undefined ? part : this.#pieces[place]?.commitment;
    });
    const { run, intent }: Step = JSON.parse(text);
    if (intent.type === "call.decided") return { text, ...this.#readCall(run, intent.body, isFolded) };
    const command = intent.type === "run.opened" ? intent : examine(this.evidence(run), this.#withIndex(intent));
    const facts = "facts" in command.body ? command.body.facts : undefined;
    return { text, facts, outcome: isFolded ? this.#fold(run, command) : undefined };
  }

  #make(piece: Piece) {
    switch (piece.kind) {
      case "commit":
        return { content: piece.content, bytes: measureWithin(piece.content, this.#room) };
      case "keep":
        return fitWithin(piece.content, this.#room);
      case "compute":
        return computeWithin(this.evidence(piece.run), piece.operation, piece.operands, this.#room);
      case "restate": {
        const content = this.#held.content.get(piece.commitment);
        const bytes = measured(content);
        this.#restatedBytes += bytes;
        requireRestatable(this.#restatedBytes);
        return { content, bytes };
      }
    }
  }

  #withIndex(intent: Intent): Intent {
    if (intent.type !== "call.finished" || intent.body.call >= 0) return intent;
    return { ...intent, body: { ...intent.body, call: this.#indexes[nameStep(intent.body.call)] ?? -1 } };
  }

  #readCall(run: string, call: CallCommand, isFolded: boolean): Omit<ExaminedStep, "text"> {
    const evidence = this.evidence(run);
    if (!isFolded) this.#position ??= call.position;
    const { facts, measures, identity } = readCall(evidence, inPlace(call, this.#position ?? call.position), true);
    // An import opens no request, and meets none.
    const keys = evidence.scope.run.opened.body.imported ? undefined : listCallKeys(evidence, call);
    const reading: Reading = { facts, measures, identity: identity && hash("sha256", identity, "base64url"), keys };
    if (!isFolded) return { reading };
    const body = withFacts(call, this.#counting.examine(evidence, call, reading));
    return { reading, outcome: this.#fold(run, { type: "call.decided", body }) };
  }

  #fold(run: string, command: Command): string {
    const events = foldProvisionally(this.#place(run), command);
    for (const event of events) this.#counting.take(event);
    this.#indexes.push(this.#next);
    this.#next += events.length;
    return describeOutcome(events);
  }

  #place(runId: string): CommandSite {
    return { ...this.#site, runId, index: this.#next };
  }
}

export function examineScript(setting: Setting, { pieces, steps }: Script, supply: Supply): Examined {
  const folded = countFolded(steps);
  return withReplica(setting, folded > 0, (replica) => {
    const examination = new Examination(replica, setting, supply);
    return {
      pieces: pieces.map((piece) => examination.hash(piece)),
      steps: steps.map((step, place) => examination.examine(step, place < folded)),
    };
  });
}

/** Takes a run's new values into the indexes that its calls will ask. */
export function indexRun(setting: Setting, run: string, supply: Supply): void {
  withReplica(setting, false, (replica) => indexAttested(new Examination(replica, setting, supply).evidence(run)));
}
