import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { createKey } from "../../governance/keys.ts";
import { openServices } from "../open-services.ts";
import { LISTED_IBAN, testDeployment } from "../services.testing.ts";

let deployment;
beforeAll(async () => {
  deployment = await testDeployment();
  await deployment.system("payables");
});
afterAll(() => deployment.destroy());

test("a batch that loses the head is decided again, and only its own runs are loaded again", async () => {
  const agent = await deployment.client("gate:payables");
  const calls = [{ tool: "sepa_pay", arguments: { iban: LISTED_IBAN, amount: "1.00 EUR", reference: "7" } }];
  const open = async () => {
    const { run } = await agent.post("/v1/runs");
    await agent.post(`/v1/runs/${run}/sources`, { source: "user.attachment", content: "Pay" });
    return run;
  };
  const [loser, bystander] = [await open(), await open()];

  const other = await openServices({ ...deployment.place, publicUrl: "http://localhost:4001" });
  await createKey(other, CONSOLE, { name: "Moves the head", rights: ["audit"] });
  await other.log.close();

  const loads = vi.spyOn(deployment.services.log, "stream");
  for (const run of [loser, bystander]) {
    expect((await agent.post(`/v1/runs/${run}/calls`, { calls })).decisions[0].verdict).toBe("allow");
    expect((await agent.get(`/v1/runs/${run}`)).body.bitsSpent).toBe(1);
  }
  expect(loads.mock.calls).toEqual([[`run/${loser}`]]);
});
