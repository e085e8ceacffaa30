import { hash } from "node:crypto";
import type { Turn } from "../../../flow/events/value.ts";
import { requireSystem } from "../../../flow/governance/state.ts";
import type { Json, JsonObject } from "../../../flow/json.ts";
import { confidentialityOf, isUntrusted, isWithin } from "../../../flow/label.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { type Item, type Reply, textAt } from "../../../sdk/models/item.ts";
import { finishCall } from "../../agents/index.ts";
import type { Services, Session } from "../../core/index.ts";
import type { Asker } from "../http/asker.ts";
import type { Notice, Protocol } from "../protocols/protocol.ts";
import { type Deciding, decideReply, digestChoice, type Verdict } from "./decide.ts";
import { listDistinctive, listKnown } from "./digests.ts";
import { type Mark, storeMarks } from "./marks.ts";
import { type Memory, type ReplyRecord, recall } from "./memory.ts";
import { enterRequest } from "./open.ts";
import { markWords } from "./quotes.ts";
import { type Recognised, Recogniser } from "./recognise.ts";
import { useSignatures } from "./signatures.ts";

export interface Asked {
  readonly services: Services;
  readonly asker: Asker;
  readonly protocol: Protocol;
  readonly bytes: Buffer;
  readonly request: JsonObject;
}

/** A reply as the client gets it. */
export interface Delivery {
  readonly reply: Reply;
  /** One for each of its calls. */
  readonly verdicts: readonly Verdict[];
  readonly notice: Notice | undefined;
  readonly stored: { ids: string[]; answers: Json[] } | undefined;
}

interface Opened extends Deciding {
  readonly memory: Memory;
  /** Absent where the agent names its conversation. */
  readonly recogniser: Recogniser | undefined;
}

/** The request is recorded while the model thinks. A model that is quicker than this has its first words sent first. */
const ENTER_AFTER_MS = 20;

const hasDistinctiveReply = (items: readonly Item[]): boolean =>
  items.findLast((item) => item.kind === "reply" && listDistinctive(item).length > 0) !== undefined;

/** The ledger's side of one request. */
export class Conversation {
  isDelivered = false;
  readonly #asked: Asked;
  readonly #refusal = new AbortController();
  /** Fires, with the error, if the request cannot be recorded. */
  readonly refused = this.#refusal.signal;
  #timer: NodeJS.Timeout | undefined;
  #opened: Promise<Opened> | undefined;
  #recognised: Recognised | undefined;
  /** What the replies' own records hold. */
  readonly #recorded = new Set<string>();
  readonly #marks: Mark[] = [];
  /** The calls that were allowed for this request, and are known not to have run if the client gets no reply. */
  readonly #allowed = new Set<number>();

  constructor(asked: Asked) {
    this.#asked = asked;
  }

  /** The request to send. It waits for the record only where the provider acts by itself or has stored other replies. */
  async prepare(): Promise<JsonObject> {
    const { protocol, request } = this.#asked;
    if (protocol.listProviderTools(request).length === 0 && !protocol.stored?.mayDiffer(request)) {
      this.#timer = setTimeout(() => this.#open(), ENTER_AFTER_MS);
      return request;
    }
    const { memory } = await this.#open();
    return protocol.stored?.restore(request, memory) ?? request;
  }

  async decide(reply: Reply, turn: Turn, signal: AbortSignal): Promise<Verdict[]> {
    const { services, asker } = this.#asked;
    const opened = await this.#open();
    // Nothing is spent on a client that has left.
    signal.throwIfAborted();
    const { verdicts, label, memory } = await decideReply(services, opened, reply, turn);
    for (const part of listKnown(reply)) this.#recorded.add(part);
    for (const { decision, isApart } of verdicts) if (decision.proceed && !isApart) this.#allowed.add(decision.call);
    if (isUntrusted(label) || !isWithin(confidentialityOf(label), "internal")) {
      this.#marks.push(
        ...markWords(services, asker.actor, reply, memory.prompts).map((mark) => ({ mark, isLatest: false })),
      );
    }
    return verdicts;
  }

  async awaitSignatures(verdicts: readonly Verdict[], signal: AbortSignal): Promise<Verdict[]> {
    const { services, asker } = this.#asked;
    const opened = await this.#open();
    const deadline = performance.now() + asker.waitMs;
    const settled: Verdict[] = [];
    for (const verdict of verdicts) {
      const after = await useSignatures(services, opened, verdict, deadline, signal);
      if (after.decision.proceed && after !== verdict) this.#allowed.add(after.decision.call);
      settled.push(after);
    }
    return settled;
  }

  /** Makes sure that the next request will be known, before the client can send it. */
  async remember({ reply, verdicts, notice, stored }: Delivery): Promise<void> {
    const { services, asker } = this.#asked;
    const { run, request, recogniser } = await this.#open();
    // An allowed call may have been held for hours beside one that waited for signatures.
    if (verdicts.length > 0 && requireSystem(services.gate.governance, asker.system).mode === "stopped") {
      throw new Refusal("forbidden", `The system ${asker.system} has been stopped. No call was passed on.`);
    }
    // A reply with no call spent nothing, and an alike chat's retry must not find the signatures that it waits for.
    if (recogniser && (verdicts.length > 0 || asker.idempotencyKey !== undefined))
      this.#marks.push(recogniser.markRequest());
    const record: ReplyRecord = {
      calls: verdicts
        .filter(({ isApart }) => isApart)
        .map(({ call, decision }) => ({
          tool: call.tool,
          id: call.id,
          digest: digestChoice(call),
          call: decision.call,
        })),
      request,
      known: listKnown(reply).filter((part) => !this.#recorded.has(part)),
      ...(notice && { notice }),
      ...(stored && (stored.ids.length > 1 || stored.answers.length > 0) && { stored }),
    };
    const work = (session: Session) => {
      const { calls } = session.evidence(run, "value.written").scope.family;
      if (verdicts.some(({ decision }) => calls.get(decision.call)?.finished)) {
        throw new Refusal("conflict", "An earlier attempt has ended this call. No call was passed on: ask again.");
      }
      session.execute(run, { type: "value.written", body: { content: session.keep(record as Json), choice: {} } });
    };
    const differs = record.calls.length + record.known.length > 0 || record.stored;
    await Promise.all([
      differs && services.gate.inRun({ run, actor: asker.actor, work, reply: () => undefined }),
      storeMarks(services, run, [...this.#marks.splice(0), ...(recogniser?.markReply(reply, stored?.ids ?? []) ?? [])]),
    ]);
    // A retry can now be given the signed calls, so their signatures are not thrown away.
    for (const { decision, isApart } of verdicts) if (isApart) this.#allowed.delete(decision.call);
  }

  /** If the client got no reply, its request is still recorded, and what was kept for that reply is given back. */
  async end(): Promise<void> {
    if (this.isDelivered) return;
    const { services, asker } = this.#asked;
    const opened = await this.#open().catch(() => undefined);
    const { run, claimed } = this.#recognised ?? {};
    const abort = (session: Session) => {
      const evidence = session.evidence(opened?.run ?? "", "call.finished");
      const { givenApart } = recall(evidence);
      for (const call of this.#allowed) {
        // A retry may have been given the call while this attempt was still open.
        if (givenApart.has(call) || evidence.scope.family.calls.get(call)?.finished) continue;
        finishCall(session, opened?.run ?? "", call, { status: "error", aborted: true });
      }
    };
    // Its retry then comes back to this run, and not to that of an alike chat.
    if (opened?.recogniser) this.#marks.push(opened.recogniser.markRequest());
    const given = await Promise.allSettled([
      run && claimed && storeMarks(services, run, [{ mark: claimed, isLatest: true }]),
      opened && storeMarks(services, opened.run, this.#marks),
      opened &&
        this.#allowed.size > 0 &&
        services.gate.inRun({ run: opened.run, actor: asker.actor, work: abort, reply: () => undefined }),
    ]);
    for (const result of given) {
      if (result.status === "rejected")
        services.logger.warn({ err: result.reason }, "An unanswered request was not wound up");
    }
  }

  #open(): Promise<Opened> {
    clearTimeout(this.#timer);
    if (!this.#opened) {
      this.#opened = this.#enter();
      this.#opened.catch((error) => this.#refusal.abort(error));
    }
    return this.#opened;
  }

  async #enter(): Promise<Opened> {
    const { services, asker, protocol, request: body, bytes } = this.#asked;
    const items = protocol.readItems(body);
    const request = hash("sha256", `${asker.idempotencyKey ?? ""} ${hash("sha256", bytes)}`, "base64url");
    const recogniser = asker.conversation === undefined ? new Recogniser(services, asker, items, request) : undefined;
    this.#recognised = await recogniser?.find(textAt(body, "previous_response_id"));
    const [providerTools, model] = [protocol.listProviderTools(body), textAt(body, "model")?.slice(0, 256)];
    const entered = await enterRequest(
      services,
      { asker, items, providerTools, model, request },
      this.#recognised?.run,
    );
    return { ...entered, asker, request, recogniser, isOwn: !recogniser || hasDistinctiveReply(items) };
  }
}
