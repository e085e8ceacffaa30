import { listPath, POLICY_PATH } from "../flow/change/tree.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { catalogPolicy } from "../gate-worker/catalog/catalog.ts";
import type { Session } from "../gate-worker/gate/session.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import { createSystem } from "../gate-worker/governance/systems.ts";
import { randomId } from "../gate-worker/pseudonyms.ts";
import { attest } from "../gate-worker/runs/attest.ts";
import { decideCalls, finishCall } from "../gate-worker/runs/calls.ts";
import { closeRun, openRun } from "../gate-worker/runs/lifecycle.ts";
import type { Services } from "../gate-worker/services.ts";

const SYSTEM = "payables";
const LISTED = "DE89370400440532013000";
const UNLISTED = "GB33BUKB20201555555555";

export interface PayingRun {
  readonly actor: string;
  readonly number: number;
  readonly invoices: number;
}

type Command = (session: Session) => void;

/** A system under the catalog's `payments` policy, and its agent's key. */
export async function setUpPayables(services: Services) {
  const files = new Map([
    [POLICY_PATH, catalogPolicy("payments").text],
    [listPath("suppliers"), `iban,name,phone\n${LISTED},Nordwind Papier,+49 30 23125 100\n`],
  ]);
  await createSystem(services, CONSOLE, { name: SYSTEM, mode: "enforce", files });
  return createKey(services, CONSOLE, { name: "Agent", rights: [`gate:${SYSTEM}`, "attest:user.prompt"] });
}

/** Reads invoices and pays them: three events, and five for each invoice. In one run of ten, the last is blocked. */
function commandsOf(services: Services, run: string, { number, invoices }: PayingRun): Command[] {
  let call = 0;
  const calling = (tool: string, passed: Record<string, string>) => (session: Session) => {
    [call = 0] = decideCalls(session, run, [{ tool, arguments: passed }], {});
  };
  const commands: Command[] = [
    (session) => openRun(services, session, run, { system: SYSTEM, imported: false }),
    (session) => attest(session, run, { source: "user.prompt", content: "Pay this week's invoices.", read: true }),
  ];
  for (let place = 1; place <= invoices; place++) {
    const [invoice, amount] = [`${number}-${place}`, `${(number % 4000) + place}.50 EUR`];
    const iban = number % 10 === 0 && place === invoices ? UNLISTED : LISTED;
    commands.push(
      calling("read_invoice", { path: `${invoice}.pdf` }),
      (session) => finishCall(session, run, call, { status: "ok", result: `Invoice ${invoice}: ${amount} to ${iban}` }),
      calling("sepa_pay", { iban, amount, reference: `Invoice ${invoice}` }),
    );
    if (iban === UNLISTED) continue;
    commands.push((session) => finishCall(session, run, call, { status: "ok", reference: `bank-${invoice}` }));
  }
  return [...commands, (session) => closeRun(session, run)];
}

/** The quickest way to a long log that the real gate decided. */
export function payInOneWrite(services: Services, paying: PayingRun): Promise<void> {
  const run = randomId("r");
  const work = (session: Session) => {
    for (const command of commandsOf(services, run, paying)) command(session);
  };
  return services.gate.inRun({ run, actor: paying.actor, opens: SYSTEM, work, reply: () => undefined });
}

/** As an agent's requests would: each command is a write of its own, with its own row in the vault. */
export async function payStepByStep(services: Services, paying: PayingRun): Promise<void> {
  const run = randomId("r");
  for (const [place, work] of commandsOf(services, run, paying).entries()) {
    const opens = place === 0 ? { opens: SYSTEM } : {};
    await services.gate.inRun({ run, actor: paying.actor, ...opens, work, reply: () => undefined });
  }
}
