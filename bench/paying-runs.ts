import { attest } from "../gate-worker/agents/runs/attest.ts";
import { decideCalls, finishCall } from "../gate-worker/agents/runs/calls.ts";
import { closeRun, openRun } from "../gate-worker/agents/runs/lifecycle.ts";
import type { Session } from "../gate-worker/core/gate/session.ts";
import { randomId } from "../gate-worker/core/pseudonyms.ts";
import type { Services } from "../gate-worker/core/services.ts";
import { IBANS } from "./speed/payer.ts";

const SYSTEM = "treasury";
const UNLISTED = "GB33BUKB20201555555555";
const RUNS_AT_ONCE = 100;

interface PayingRun {
  readonly number: number;
  readonly invoices: number;
}

type Command = (session: Session) => void;

/** The key that `setUpPayables` made. */
const agentOf = ({ gate }: Services): string => [...gate.governance.keys.keys()][0] ?? "";

/** Reads invoices and pays them: three events, and five for each invoice. In one run of ten, the last is blocked. */
function commandsOf(services: Services, run: string, { number, invoices }: PayingRun): Command[] {
  let call = 0;
  const calling = (tool: string, passed: Record<string, string>) => (session: Session) => {
    [call = 0] = decideCalls(session, run, [{ tool, arguments: passed }], {});
  };
  const commands: Command[] = [
    (session) => openRun(services, session, run, { system: SYSTEM, imported: false, context: "complete" }),
    (session) => attest(session, run, { source: "user.prompt", content: "Pay this week's invoices.", read: true }),
  ];
  for (let place = 1; place <= invoices; place++) {
    const [invoice, amount] = [`${number}-${place}`, `${(number % 4000) + place}.50 EUR`];
    const iban = number % 10 === 0 && place === invoices ? UNLISTED : (IBANS[number % IBANS.length] ?? "");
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
  return services.gate.inRun({ run, actor: agentOf(services), opens: SYSTEM, work, reply: () => undefined });
}

/** As an agent's requests would: each command is a write of its own, with its own row in the vault. */
export async function payStepByStep(services: Services, paying: PayingRun): Promise<void> {
  const run = randomId("r");
  for (const [place, work] of commandsOf(services, run, paying).entries()) {
    const opens = place === 0 ? { opens: SYSTEM } : {};
    await services.gate.inRun({ run, actor: agentOf(services), ...opens, work, reply: () => undefined });
  }
}

/** So many runs, of a little over 20 events each on average, a hundred at a time. */
export async function addPayingRuns(services: Services, runs: number, pay: typeof payInOneWrite): Promise<void> {
  let next = 0;
  async function agent(): Promise<void> {
    for (let number = next++; number < runs; number = next++)
      await pay(services, { number, invoices: 3 + (number % 2) });
  }
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, agent));
}
