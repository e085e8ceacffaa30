import { randomBytes } from "node:crypto";
import { listPath, POLICY_PATH } from "../flow/change/tree.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { acceptAnswer, requestFor } from "../gate-worker/anchoring/air-gap.ts";
import { anchorerOf } from "../gate-worker/anchoring/anchorer-of.ts";
import { addAnchor } from "../gate-worker/anchoring/configure.ts";
import { catalogPolicy } from "../gate-worker/catalog/catalog.ts";
import type { Session } from "../gate-worker/gate/session.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import { createSystem } from "../gate-worker/governance/systems.ts";
import { attest } from "../gate-worker/runs/attest.ts";
import { decideCalls, finishCall } from "../gate-worker/runs/calls.ts";
import { closeRun, openRun } from "../gate-worker/runs/lifecycle.ts";
import type { Services } from "../gate-worker/services.ts";
import { formatVkey, parseVkey } from "../ledger/format/vkey.ts";
import { nodeSha256 } from "../ledger/node-sha256.ts";
import { cosignCheckpoint } from "../ledger/witness/cosign-checkpoint.ts";
import type { WitnessFolder } from "../ledger/witness/folder.ts";

const SYSTEM = "payables";
const LISTED = "DE89370400440532013000";
const UNLISTED = "GB33BUKB20201555555555";
const RUNS_AT_ONCE = 100;

/** Reads two invoices and pays them. In one run of ten, the second payment is blocked. */
function payTwice(services: Services, session: Session, run: string, number: number): void {
  openRun(services, session, run, { system: SYSTEM, imported: false });
  attest(session, run, { source: "user.prompt", content: "Pay this week's invoices.", read: true });
  for (const iban of [LISTED, number % 10 === 0 ? UNLISTED : LISTED]) {
    const [read = 0] = decideCalls(session, run, [{ tool: "read_invoice", arguments: { path: `${number}.pdf` } }], {});
    finishCall(session, run, read, { status: "ok", result: `Invoice ${number}: 120.00 EUR to ${iban}` });
    const payment = { tool: "sepa_pay", arguments: { iban, amount: "120.00 EUR", reference: `Invoice ${number}` } };
    const [paid = 0] = decideCalls(session, run, [payment], {});
    if (iban === LISTED) finishCall(session, run, paid, { status: "ok", reference: `bank-${number}` });
  }
  closeRun(session, run);
}

/**
 * Has the real gate decide `events` events, which a witness cosigns after every hundred runs. Returns the time of the
 * first of them, which comes after the system was set up.
 */
export async function fillLog(services: Services, witness: WitnessFolder, events: number): Promise<string> {
  const { gate, log } = services;
  const files = new Map([
    [POLICY_PATH, catalogPolicy("payments").text],
    [listPath("suppliers"), `iban,name,phone\n${LISTED},Nordwind Papier,+49 30 23125 100\n`],
  ]);
  await createSystem(services, CONSOLE, { name: SYSTEM, mode: "enforce", files });
  const { id: actor } = await createKey(services, CONSOLE, {
    name: "Agent",
    rights: [`gate:${SYSTEM}`, "attest:user.prompt"],
  });
  await witness.follow(parseVkey(nodeSha256, log.vkey));
  await addAnchor(services, { name: "witness", service: { kind: "witness", vkey: formatVkey(witness.signer.key) } });
  const anchorer = await anchorerOf(services);

  const from = new Date().toISOString();
  const end = log.head.size + events;
  for (let runs = 0; log.head.size < end; runs += RUNS_AT_ONCE) {
    const writes = Array.from({ length: RUNS_AT_ONCE }, (_, n) => {
      const run = `r_${randomBytes(16).toString("base64url")}`;
      const work = (session: Session) => payTwice(services, session, run, runs + n);
      return gate.inRun({ run, actor, opens: SYSTEM, work, reply: () => undefined });
    });
    await Promise.all(writes);
    const answer = await cosignCheckpoint(witness, await requestFor(services, anchorer, "witness"), new Date());
    if (answer.status !== 200) throw new Error(answer.reason);
    await acceptAnswer(services, anchorer, answer.cosigned);
  }
  return from;
}
