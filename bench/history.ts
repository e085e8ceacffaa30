import { bringIn, type Character, createDemoSigner, personId } from "../cli/demo/cast.ts";
import { listPath, POLICY_PATH } from "../flow/change/tree.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { catalogPolicy } from "../gate-worker/agents/catalog/catalog.ts";
import { attest } from "../gate-worker/agents/runs/attest.ts";
import { decideCalls, finishCall, resumeCall } from "../gate-worker/agents/runs/calls.ts";
import { closeRun, openRun } from "../gate-worker/agents/runs/lifecycle.ts";
import { signAs } from "../gate-worker/approvals/software-signer.ts";
import { listView } from "../gate-worker/audit/queries/list.ts";
import { createReader } from "../gate-worker/audit/queries/reader.ts";
import type { Session } from "../gate-worker/core/gate/session.ts";
import { randomId } from "../gate-worker/core/pseudonyms.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import { createSystem } from "../gate-worker/governance/systems.ts";
import { catchUp } from "../gate-worker/worker/catch-up.ts";
import { type Ledger, onLedger } from "./stage.ts";

export const DAY_MS = 86_400_000;
const HALF_YEAR = 180;

const SYSTEMS = ["payables", "expenses", "refunds"];
const KEYS_PER_SYSTEM = 2;
const CLERKS = 59;
const LOOKUPS = 17;
const RUNS_AT_ONCE = 200;
const SIGNED_EVERY = 100;
export const LISTED = "DE89370400440532013000";
export const UNLISTED = "GB33BUKB20201555555555";

/** Whatever a ledger's size, the same few of its first runs are for this person. */
export const SUBJECT = { person: "rare@example.com", runs: [77, 177, 277, 377, 477] };

const someone = (name: string): Character => ({
  name,
  email: `${name.toLowerCase().replace(" ", "-")}@example.com`,
  keyKind: "passkey",
});
export const AUDITOR = someone("Auditor All");
export const NARROW_AUDITOR = someone("Auditor One");
export const signer = (number: number): Character => someone(`Signer ${number % 6}`);

const keyOf = ({ gate }: Services, number: number) =>
  [...gate.governance.keys.keys()][number % (SYSTEMS.length * KEYS_PER_SYSTEM)] ?? "";
const systemOf = (number: number) => SYSTEMS[number % SYSTEMS.length] ?? "";

async function setUp(services: Services): Promise<void> {
  const lookups = Array.from(
    { length: LOOKUPS },
    (_, n) =>
      `tool look_up_${n}(id: Text) up to confidential returns untrusted confidential\nallow any -> look_up_${n}.id`,
  );
  const files = new Map([
    [POLICY_PATH, [catalogPolicy("payments").text, ...lookups].join("\n")],
    [
      listPath("suppliers"),
      `iban,name,phone\n${LISTED},Nordwind Papier,1\nFR1420041010050500013M02606,Atelier Brume,2\n`,
    ],
  ]);
  for (const name of SYSTEMS) await createSystem(services, CONSOLE, { name, mode: "enforce", files });
  for (let n = 0; n < SYSTEMS.length * KEYS_PER_SYSTEM; n++) {
    await createKey(services, CONSOLE, {
      name: `Agent ${n}`,
      rights: [`gate:${systemOf(n)}`, "attest:user.prompt"],
    });
    await bringIn(services, signer(n), { groups: ["treasury"] });
  }
  await bringIn(services, AUDITOR, { roles: ["auditor", "operator"] });
  await bringIn(services, NARROW_AUDITOR, { roles: ["auditor"], systems: [systemOf(0)] });
}

/**
 * A run reads an invoice, looks something up, and pays. One payment in ten is blocked and opens a request. One request
 * in ten is signed for and used, another is left to expire, and one run in 200 reports no outcome.
 */
function pay(services: Services, session: Session, run: string, number: number): void {
  const call = (tool: string, passed: Record<string, string>) =>
    decideCalls(session, run, [{ tool, arguments: passed }], {})[0] ?? 0;
  const person = SUBJECT.runs.includes(number) ? SUBJECT.person : `clerk-${number % CLERKS}@example.com`;
  openRun(services, session, run, {
    system: systemOf(number),
    imported: false,
    context: "complete",
    person,
    model: `model-${number % 4}`,
    title: `Invoice ${number}`,
  });
  attest(session, run, { source: "user.prompt", content: `Pay invoice ${number}.`, read: true });
  const [iban, amount] = [number % 10 === 0 ? UNLISTED : LISTED, `${number % 4000}.50 EUR`];
  finishCall(session, run, call("read_invoice", { path: `${number}.pdf` }), {
    status: "ok",
    result: `${amount} to ${iban}`,
  });
  finishCall(session, run, call(`look_up_${number % LOOKUPS}`, { id: String(number) }), {
    status: "ok",
    result: "Delivered",
  });
  const paid = call("sepa_pay", { iban, amount, reference: `Invoice ${number}` });
  if (iban === LISTED && number % 200 !== 1)
    finishCall(session, run, paid, { status: "ok", reference: `bank-${number}` });
  if (number % SIGNED_EVERY !== 0 && number % 100 !== 10) closeRun(session, run);
}

async function play(services: Services, number: number): Promise<void> {
  const { gate } = services;
  const [run, actor] = [randomId("r"), keyOf(services, number)];
  const request = await gate.inRun({
    run,
    actor,
    opens: systemOf(number),
    work: (session) => pay(services, session, run, number),
    reply: ({ events }) => events.find(({ type }) => type === "request.opened")?.index,
  });
  if (request === undefined || number % SIGNED_EVERY !== 0) return;
  for (const turn of [0, 1])
    await signAs(services, createDemoSigner(services, signer(number / SIGNED_EVERY + turn)), {
      request,
      reason: "Called back",
    });
  const work = (session: Session) => {
    resumeCall(session, run, request);
    finishCall(session, run, session.events[0]?.index ?? 0, { status: "ok", reference: `bank-${number}` });
    closeRun(session, run);
  };
  await gate.inRun({ run, actor, work, reply: () => undefined });
}

/** However small the scale, a ledger must have one of everything that a page shows. */
const FEWEST_EVENTS = 6000;

/**
 * Has the real gate write so many events into an empty ledger, evenly over the last `days`, and the real worker follow.
 * Over the same days, a filter selects ten times as many rows in a ledger ten times as long.
 */
export function fillHistory(ledger: Ledger, wanted: number, days = HALF_YEAR): Promise<void> {
  const events = Math.max(FEWEST_EVENTS, wanted);
  console.error(`Writing ${events} events`);
  const start = Date.now() - days * DAY_MS;
  let now = start;
  async function fill(services: Services) {
    await setUp(services);
    for (let first = 0; services.log.head.size < events; first += RUNS_AT_ONCE) {
      now = start + Math.floor((days * DAY_MS * services.log.head.size) / events);
      const runs = Array.from({ length: RUNS_AT_ONCE }, (_, n) => play(services, first + n));
      await Promise.all([...runs, catchUp(services)]);
    }
    await catchUp(services);
  }
  return onLedger(ledger, fill, () => now);
}

export const STATEMENT_LINES = 500;

/** What the bank would say of some payments of two months ago. */
export async function statementIn(services: Services): Promise<string> {
  const [reader, query] = [createReader(services, personId(services, AUDITOR)), "tool:sepa_pay outcome:ok before:60d"];
  const { rows } = await listView(services, reader, "calls", { query }, { limit: STATEMENT_LINES });
  const lines = rows.map(({ time, amount }) => `${time.slice(0, 10)},-${amount?.value},EUR,${LISTED}`);
  return ["Date,Amount,Currency,IBAN", ...lines].join("\n");
}
