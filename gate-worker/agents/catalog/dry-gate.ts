import { hash } from "node:crypto";
import { listPath, POLICY_PATH } from "../../../flow/change/tree.ts";
import { parseList } from "../../../flow/content/list.ts";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { CONSOLE, type Mode } from "../../../flow/events/scalars.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import { PolicyShelf } from "../../../flow/governance/policy-shelf.ts";
import { initialGovernance, requirePolicy } from "../../../flow/governance/state.ts";
import type { Policy } from "../../../flow/policy/policy.ts";
import { newestRules } from "../../../flow/rules.ts";
import { FORMAT_VERSION, type Leaf } from "../../../ledger/format/leaf.ts";
import type { Transaction } from "../../../ledger/log.ts";
import { createRecorder, emptyFamily, randomId, Session } from "../../core/index.ts";
import { putTree } from "../../governance/index.ts";

const SYSTEM = "dry";

/** The gate's own rules on one system, with no ledger under them: nothing is stored, hashed into a tree or signed. */
export class DryGate {
  readonly events: Event[] = [];
  readonly governance = initialGovernance(new PolicyShelf());
  readonly policy: Policy;
  readonly #transaction = transactionOnto(this.events);
  readonly #key = randomId("k");
  readonly #lists: Lists;

  /** `lists` holds each list's CSV text by its name. One that has none is empty, as in a running gate. */
  constructor(
    policyText: string,
    lists: Readonly<Record<string, string>> = {},
    mode: Mode = "enforce",
    rules = newestRules(),
  ) {
    const recorder = createRecorder(this.#transaction, this.governance);
    const files = new Map(Object.entries(lists).map(([name, csv]) => [listPath(name), csv]));
    recorder.append("log.started", CONSOLE, { origin: SYSTEM, vkey: SYSTEM, rules: rules.version });
    recorder.append("system.created", CONSOLE, { system: SYSTEM, mode });
    putTree(recorder, CONSOLE, SYSTEM, files.set(POLICY_PATH, policyText));
    this.policy = requirePolicy(this.governance, SYSTEM);

    const sources = [...this.policy.sources.values()].filter(({ kind }) => kind !== "result");
    const rights = [`gate:${SYSTEM}`, "plan", ...sources.map(({ name }) => `attest:${name}`)].sort();
    const secret = hash("sha256", this.#key);
    recorder.append("key.created", CONSOLE, { key: this.#key, name: recorder.commit(SYSTEM), secret, rights });
    this.#lists = new Map(
      sources.flatMap((source) => {
        const csv = files.get(listPath(source.name));
        if (source.kind !== "list") return [];
        return [[source.name, csv === undefined ? [] : parseList(source, csv)] as const];
      }),
    );
  }

  /** Opens a run, for a key that has every right. A refused command is not undone, so the run ends with it. */
  open({ isSeen = true } = {}): { readonly session: Session; readonly run: string } {
    const state = {
      governance: this.governance,
      live: emptyFamily(),
      lists: this.#lists,
      tally: "supposed" as const,
      isAnchorOverdue: () => false,
    };
    const session = new Session(this.#transaction, state, this.#key);
    const run = randomId("r");
    const details = session.commit({ title: null, person: null, model: null, agentVersion: null });
    const context = isSeen ? "complete" : undefined;
    session.execute(run, {
      type: "run.opened",
      body: { system: SYSTEM, imported: false, person: null, details, context },
    });
    return { session, run };
  }
}

function transactionOnto(events: Event[]): Transaction {
  const time = new Date().toISOString();
  const heads = new Map<string, Leaf>();
  let commitments = 0;
  return {
    time,
    get next() {
      return events.length;
    },
    // As in the vault, the same content under the same salt has the same commitment.
    commit: (_, salt) => hash("sha256", salt ?? String(commitments++), "base64url"),
    store() {},
    keep: (text) => hash("sha256", text),
    erase() {
      throw new Error("A dry gate keeps no content to erase");
    },
    append(draft) {
      const head = heads.get(draft.stream);
      const place = { index: events.length, time, seq: head ? head.entry.seq + 1 : 0, prev: head?.hash ?? null };
      const text = JSON.stringify({ v: FORMAT_VERSION, ...draft, ...place });
      const leaf: Leaf = { entry: JSON.parse(text), text, hash: hash("sha256", text) };
      heads.set(draft.stream, leaf);
      events.push(assumeEvent(leaf));
      return leaf;
    },
  };
}
