import { toContent } from "../../../flow/content/fit.ts";
import { requireSystem } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { isUntrusted, withIntegrity } from "../../../flow/label.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { TAINT } from "../../../flow/run/attestation.ts";
import type { Scope } from "../../../flow/run/scope.ts";
import { HISTORY } from "../../../flow/run/unseen.ts";
import type { Item, Reply } from "../../../sdk/models/item.ts";
import { attest, finishCall } from "../../agents/index.ts";
import { createPace, fitApart, isStorable, measured, type Session } from "../../core/index.ts";
import { digest, digestItem, findUnknown } from "./digests.ts";
import type { Memory } from "./memory.ts";
import type { Step } from "./steps.ts";

/** A long history that is new to the gate enters in several writes, so that other agents' decisions get their turn. */
const EVENTS_PER_WRITE = 200;
const BYTES_PER_WRITE = 2 ** 20;

const nameProviderSource = (tool: string): string => `provider.${tool.replace(/[^\w-]/g, "_").slice(0, 64)}`;

/** They act before the gate can decide, so only the policy's own word lets them be offered. */
export function requireDeclared({ governance, system, policy }: Scope, tools: readonly string[]): void {
  const source = tools.map(nameProviderSource).find((name) => policy.sources.get(name)?.kind !== "source");
  const { mode } = requireSystem(governance, system);
  if (mode === "stopped" && tools.length > 0) {
    throw new Refusal(
      "forbidden",
      `The system ${system} is stopped, and the request offers a tool that the provider runs.`,
    );
  }
  if (source === undefined || mode === "observe") return;
  throw new Refusal(
    "forbidden",
    `The request offers a tool that the provider runs before the gate can decide. To accept that, add to the policy: source ${source}: untrusted public`,
  );
}

/** A text has its source only if the policy declares that and, where that gives it trust, the key may attest it. */
function chooseSource({ policy, governance, actor }: Scope, name: string, isDoubted: boolean): string {
  const source = policy.sources.get(name);
  if (source?.kind !== "source") return name === "user.attachment" && !source ? name : HISTORY;
  const parts = [source, ...source.fields.values()];
  const givesTrust = parts.some((part) => !isUntrusted(part.label) || ("writable" in part && part.writable));
  return isDoubted || !givesTrust || governance.keys.get(actor)?.rights.has(`attest:${name}`) ? name : HISTORY;
}

/** By a step's content that is too large, or is not Unicode: the digest of the other form that it is stored in. */
export type StoredForms = ReadonlyMap<Json, string>;

/** Done before the write, since making a stand-in for a picture takes long. */
export async function digestStoredForms(key: string, steps: readonly Step[]): Promise<StoredForms> {
  const forms = new Map<Json, string>();
  const pace = createPace();
  for (const step of steps) {
    if (step.kind === "reply") continue;
    const { content } = step.kind === "result" ? step.result : step;
    if (!isStorable(content)) forms.set(content, digest(await fitApart(key, content)));
    await pace(0);
  }
  return forms;
}

export const listNewPrompts = (memory: Memory | undefined, items: readonly Item[]): string[] =>
  items.flatMap((item) => (item.kind === "prompt" && !memory?.seen.has(digestItem(item)) ? item.content : []));

/** Puts into a run all that a request shows its model and the run does not hold yet. */
export class Entrance {
  readonly #session: Session;
  readonly #run: string;
  readonly #memory: Memory;
  readonly #forms: StoredForms | undefined;
  readonly #entered = new Set<string>();
  readonly #finished = new Set<number>();
  #events = 0;
  #bytes = 0;

  constructor(session: Session, run: string, memory: Memory, forms?: StoredForms) {
    this.#forms = forms;
    this.#session = session;
    this.#run = run;
    this.#memory = memory;
  }

  /** Goes on at step `from`, and returns how far it came. `quoted` are the prompts that hold a model's words. */
  enterSteps(request: string, steps: readonly Step[], from: number, quoted: ReadonlySet<string>): number {
    let at = from;
    for (let step = steps[at]; step && !this.#isFull; step = steps[++at]) {
      if (step.kind === "reply") {
        const unknown = findUnknown(step, this.#memory.known);
        if (unknown !== undefined) this.#enter(HISTORY, unknown);
      } else if (step.kind === "fetched")
        this.#enter(nameProviderSource(step.tool), step.content, undefined, "fetched");
      else if (step.kind !== "result") {
        const isQuoted = step.kind === "prompt" && quoted.size > 0 && quoted.has(step.content);
        this.#enter(step.source, step.content, digestItem(step), isQuoted ? "quoted" : undefined);
      } else if (!this.#finish(request, step)) this.#enter(HISTORY, step.result.content, digestItem(step.result));
    }
    return at;
  }

  enterFetched({ fetched }: Reply): void {
    for (const { tool, content } of fetched) this.#enter(nameProviderSource(tool), content, undefined, "fetched");
  }

  /** A result is its tool's only if it is the first answer to a call that went ahead in this run, and can answer no other. */
  #finish(request: string, { result: { id, content, error }, tools }: Extract<Step, { kind: "result" }>): boolean {
    const handed = this.#memory.handed.get(id);
    // A request that is sent again holds no answer to the calls of its own first reply.
    if (!handed || handed.call.finished || this.#finished.has(handed.call.index) || handed.request === request)
      return false;
    if (!tools || tools.length > 1 || tools.some((tool) => tool !== handed.tool)) return false;
    finishCall(this.#session, this.#run, handed.call.index, { status: error ? "error" : "ok", result: content });
    this.#finished.add(handed.call.index);
    this.#count(content);
    return true;
  }

  #enter(name: string, content: Json, known = digest(content), doubt?: "fetched" | "quoted"): void {
    if (content === "" || this.#entered.has(known) || this.#isSeen(content, known)) return;
    this.#entered.add(known);
    const scope = this.#session.scope(this.#run);
    const source = doubt === "quoted" ? HISTORY : chooseSource(scope, name, doubt === "fetched");
    // A text that loses its source's trust is still as secret as that source.
    const lost = source === name ? undefined : scope.policy.sources.get(name);
    const stricter = lost ? withIntegrity(lost.whole, "untrusted") : doubt === "fetched" ? TAINT : undefined;
    attest(this.#session, this.#run, { source, content, read: true, stricter });
    this.#count(content);
  }

  #isSeen(content: Json, known: string): boolean {
    const { seen } = this.#memory;
    return (
      seen.has(known) || (!isStorable(content) && seen.has(this.#forms?.get(content) ?? digest(toContent(content))))
    );
  }

  #count(content: Json): void {
    this.#events++;
    if (isStorable(content)) this.#bytes += measured(content);
  }

  get #isFull(): boolean {
    return this.#events >= EVENTS_PER_WRITE || this.#bytes >= BYTES_PER_WRITE;
  }
}
