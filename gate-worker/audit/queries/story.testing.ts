import { payment, testTreasury } from "../../approvals/treasury.testing.ts";
import { LISTED_IBAN } from "../../core/services.testing.ts";
import { newPerson } from "../../governance/people/people.testing.ts";
import { catchUp } from "../../worker/catch-up.ts";
import { createReader } from "./reader.ts";

/** The treasury, with a clock that stands still, a way to play a run, and readers. */
export async function testExplorer(kind = undefined) {
  const treasury = await testTreasury(kind);
  const { deployment } = treasury;
  deployment.clock.now = Date.now();

  /** A run that reads an invoice and then makes these calls. Each allowed one reports its outcome, unless `silent`. */
  async function play(
    calls,
    { agent = treasury.agent, person = "ada@example.com", silent = false, close = true } = {},
  ) {
    const { run } = await agent.post("/v1/runs", { person, title: "Invoice 7" });
    const path = `/v1/runs/${run}`;
    await agent.post(`${path}/sources`, { source: "user.prompt", content: "Pay invoice 7" });
    const decisions = [];
    for (const call of [{ tool: "read_invoice", arguments: { path: "7.pdf" } }, ...calls]) {
      const [decision] = (await agent.post(`${path}/calls`, { calls: [call] })).decisions;
      if (decision.proceed && !(silent && decisions.length > 0)) {
        await agent.post(`${path}/calls/${decision.call}/outcome`, { result: "Done", reference: "BANK-1" });
      }
      decisions.push(decision);
    }
    if (close) await agent.post(`${path}/close`);
    return { run, path, decisions: decisions.slice(1) };
  }

  return {
    ...treasury,
    play,
    pay: (amount, options = {}) => play([payment(LISTED_IBAN, amount)], options),
    pass: (seconds) => (deployment.clock.now += seconds * 1000),
    catchUp: () => catchUp(deployment.services),
    console: () => createReader(deployment.services, "console"),
    reader: async (offer) => createReader(deployment.services, (await newPerson(deployment.services, offer)).person),
    ofType: async (type) => (await deployment.events()).filter((event) => event.type === type),
  };
}
