import { CONSOLE } from "../../flow/events/scalars.ts";
import { catchUp } from "../../gate-worker/worker/index.ts";
import { VERSION } from "../../sdk/version.ts";
import { writeBankStatement } from "./bank-statement.ts";
import { LENA, OMAR } from "./cast.ts";
import { DAY_MS } from "./clock.ts";
import { foundCompany } from "./company.ts";
import { CreditHistory } from "./credit-history.ts";
import { honestInvoice, SUPPLIERS } from "./invoices.ts";
import { PayablesAgent } from "./payables-agent.ts";
import { proposeListEntry } from "./proposal.ts";
import { Purchasing } from "./purchasing.ts";
import { SCENES } from "./scenes.ts";
import type { Stage } from "./stage.ts";

/** Far enough back to reach into the last quarter on any day. */
export const HISTORY_DAYS = 110;

/** The fictional server beats once a day, which keeps the history small. */
const SERVER = { instance: "fictional-history" };

async function payDailyInvoices({ clock }: Stage, agent: PayablesAgent, daysAgo: number): Promise<void> {
  const isWeekend = new Date(clock.now()).getUTCDay() % 6 === 0;
  const count = isWeekend ? 0 : ([1, 0, 2, 1, 0, 1, 1, 0, 3][daysAgo % 9] ?? 0);
  for (let n = 0; n < count; n++) {
    const serial = 1000 + (HISTORY_DAYS - daysAgo) * 3 + n;
    const supplier = SUPPLIERS[(serial + daysAgo * daysAgo) % SUPPLIERS.length] ?? SUPPLIERS[0];
    clock.goTo(daysAgo, 8 + n * 0.6 + (serial % 7) / 13);
    await agent.conclude(
      await agent.tryToPay(
        serial % 2 ? LENA : OMAR,
        honestInvoice(supplier, serial, 9000 + ((serial * 79_193) % 390_000)),
      ),
    );
  }
}

/** Plays the weeks before today through the real API, and returns the agent that did it. */
export async function writeHistory(
  stage: Stage,
  onProgress: (done: number, total: number) => void,
): Promise<PayablesAgent> {
  const { services, clock } = stage;
  const { gate } = services;
  await gate.record((recorder) =>
    recorder.append("server.started", CONSOLE, { ...SERVER, version: VERSION, heartbeatSeconds: DAY_MS / 1000 }),
  );
  await foundCompany(stage);
  const agent = await PayablesAgent.start(stage, "Payables agent");
  const credit = new CreditHistory(stage);

  for (let daysAgo = HISTORY_DAYS; daysAgo > 0; daysAgo--) {
    clock.goTo(daysAgo, 7);
    await gate.record((recorder) =>
      recorder.append("server.heartbeat", CONSOLE, { ...SERVER, heartbeatSeconds: DAY_MS / 1000 }),
    );
    await payDailyInvoices(stage, agent, daysAgo);
    for (const [day, scene] of SCENES) {
      if (day !== daysAgo) continue;
      clock.goTo(daysAgo, 11 + (daysAgo % 5) / 3);
      await scene(stage, agent);
      // So that a finding is dated on the day of its cause.
      await catchUp(services);
    }
    await credit.play(daysAgo);
    onProgress(HISTORY_DAYS - daysAgo + 1, HISTORY_DAYS);
  }
  await proposeListEntry(stage);
  const purchasing = await Purchasing.found(stage);
  await purchasing.playYesterday();
  clock.returnToPresent();
  await purchasing.playToday();
  await gate.record((recorder) => recorder.append("server.stopped", CONSOLE, SERVER));
  writeBankStatement(services.folder, agent.bookings);
  return agent;
}
