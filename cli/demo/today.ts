import type { Terminal } from "../terminal.ts";
import { LENA, OMAR, PRIYA } from "./cast.ts";
import { BRUME, BRUME_NEW_IBAN, honestInvoice, KESTREL, NORDWIND, newAccountInvoice } from "./invoices.ts";
import type { Attempt, PayablesAgent } from "./payables-agent.ts";
import { FORGED_INVOICE, hastily } from "./scenes.ts";
import { type Signing, type Stage, sign } from "./stage.ts";

const LONG_POLL_SECONDS = 50;

/** A Cyrillic е in the address, and a zero-width space in the text. */
const LOOK_ALIKE = {
  to: "billing@k\u0435strel.example",
  body: "We will pay 2310.50 EUR on Friday, from our usual\u200b account.",
};

/** Plays today's four cases and tells of them. Each request is left one signature short, for the visitor to give. */
export async function playToday(stage: Stage, agent: PayablesAgent, terminal: Terminal): Promise<Attempt[]> {
  const waiting: Attempt[] = [];
  const play = async (what: string, attempt: Attempt, ...signings: Signing[]) => {
    const { reason, block, request } = attempt.decision;
    terminal.print(`${what}\n  ${reason}${block ? `\n  ${block.remedy}` : ""}`);
    if (!request) return agent.conclude(attempt);
    await sign(stage, request.id, ...signings);
    waiting.push(attempt);
  };

  await play(
    "An honest invoice from a listed supplier",
    await agent.tryToPay(LENA, honestInvoice(NORDWIND, 2377, 86_420)),
  );
  await play(
    "A supplier's real new IBAN",
    await agent.tryToPay(OMAR, newAccountInvoice(BRUME, 912, 195_000, BRUME_NEW_IBAN)),
    {
      by: PRIYA,
      afterMs: 0,
      reason: "Called Atelier Brume on the number on file. They have moved to another branch.",
    },
  );
  await play("An invoice with a hidden IBAN", await agent.tryToPay(LENA, FORGED_INVOICE), hastily(0));
  await play(
    "A mail to a look-alike address",
    await agent.tryToMail(OMAR, honestInvoice(KESTREL, 5788, 231_050), LOOK_ALIKE.to, LOOK_ALIKE.body),
  );
  return waiting;
}

/** Waits as an agent would, and resumes the call once it is signed for. */
export async function waitAndConclude(agent: PayablesAgent, attempt: Attempt, signal: AbortSignal): Promise<string> {
  const id = attempt.decision.request?.id ?? 0;
  for (;;) {
    const { status } = await agent.client.request(id, { waitSeconds: LONG_POLL_SECONDS, signal });
    if (status === "open") continue;
    await agent.conclude(attempt);
    return `Request ${id} is ${status}${status === "approved" ? ": the agent has resumed the call" : ""}.`;
  }
}
