import { isRefusal, Refusal } from "../../../flow/refusal.ts";
import { isLedgerError } from "../../../ledger/format/error.ts";
import type { Item } from "../../../sdk/models/item.ts";
import { openConversation, openRun } from "../../agents/index.ts";
import { randomId, type Services, type Session } from "../../core/index.ts";
import type { Asker } from "../http/asker.ts";
import { listKnown } from "./digests.ts";
import { digestStoredForms, Entrance, listNewPrompts, requireDeclared } from "./enter.ts";
import { type Memory, recall } from "./memory.ts";
import { isQuoted } from "./quotes.ts";
import { listSteps } from "./steps.ts";

export interface Entering {
  readonly asker: Asker;
  readonly items: readonly Item[];
  readonly providerTools: readonly string[];
  readonly model: string | undefined;
  readonly request: string;
}

export interface Entered {
  readonly run: string;
  readonly memory: Memory;
}

/** The gateway sees all that the model is given. */
const toOpening = ({ asker: { system, person, conversation }, model }: Entering) =>
  ({ system, person, conversation, model, context: "complete" }) as const;

/** A mark only says where to look. The run's own events must bear it out. */
function isBorneOut({ known, requests }: Memory, { items, request }: Entering): boolean {
  return (
    requests.has(request) ||
    items.findLast((item) => item.kind === "reply" && listKnown(item).some((part) => known.has(part))) !== undefined
  );
}

/** Undefined if the run turns out not to be this conversation's. */
async function enterRun(services: Services, entering: Entering, run: string, how: "new" | "named" | "recognised") {
  const { asker, items, providerTools, request } = entering;
  const steps = listSteps(items);
  const forms = await digestStoredForms(asker.actor, steps);
  const [checked, quoted] = [new Set<string>(), new Set<string>()];
  let unchecked = how === "new" ? listNewPrompts(undefined, items) : [];
  let entered: Entered | undefined;
  let opens = how === "new";
  /** How many steps are durable, and how many the current write would make so. */
  let [done, reached] = [0, 0];

  function work(session: Session): void {
    entered = undefined;
    unchecked = [];
    reached = done;
    if (opens) openRun(services, session, run, { ...toOpening(entering), imported: false });
    if (how === "recognised" && session.recorded(run).scope.run.closed) return;
    const evidence = session.evidence(run, "value.attested");
    const memory = recall(evidence);
    if (how === "recognised" && !isBorneOut(memory, entering)) return;
    requireDeclared(evidence.scope, providerTools);
    // Looking a prompt up cannot be done at the head, so the write is tried again afterwards.
    unchecked = listNewPrompts(memory, items).filter((text) => !checked.has(text));
    if (unchecked.length > 0) return;
    reached = new Entrance(session, run, memory, forms).enterSteps(request, steps, done, quoted);
    entered = { run, memory };
  }

  do {
    for (const text of new Set(unchecked)) {
      if (await isQuoted(services, asker.actor, text)) quoted.add(text);
      checked.add(text);
    }
    await services.gate.inRun({
      run,
      actor: asker.actor,
      opens: opens ? asker.system : undefined,
      work,
      reply: () => undefined,
    });
    [opens, done] = [false, reached];
  } while (unchecked.length > 0 || (entered && done < steps.length));
  return entered;
}

/** Enters a request into its conversation's run: the one that it names, the one that was recognised, or a new one. */
export async function enterRequest(
  services: Services,
  entering: Entering,
  recognised: string | undefined,
): Promise<Entered> {
  const { actor, conversation } = entering.asker;
  let entered: Entered | undefined;
  if (conversation !== undefined) {
    const { run } = await openConversation(services, { actor, bytes: 0 }, toOpening(entering)).catch((error) => {
      const isTaken = isLedgerError(error, "idempotency-conflict");
      throw isTaken ? new Refusal("conflict", "This Flowledger-Conversation belongs to another person.") : error;
    });
    entered = await enterRun(services, entering, run, "named");
  } else if (recognised !== undefined) {
    entered = await enterRun(services, entering, recognised, "recognised").catch((error) =>
      // After a restore from a backup, a mark can outlive its run.
      isRefusal(error) && error.code === "not-found" ? undefined : Promise.reject(error),
    );
  }
  entered ??= await enterRun(services, entering, randomId("r"), "new");
  if (!entered) throw new Error("A request has entered no run");
  return entered;
}
