import { expect, test, vi } from "vitest";
import { LISTED_IBAN } from "../../gate-worker/core/services.testing.ts";
import { testGate } from "../gate.testing.ts";
import { modelOf, text, VERSIONS } from "../govern/models.testing.ts";

const sdk = VERSIONS.find(({ version }) => version === 7);

test.skipIf(!sdk)("a plan is written, asks the quarantined model and pays, under ai 7", async () => {
  vi.doMock("ai", () => sdk.ai);
  const { planner } = await import("./planner.ts");
  const place = await testGate();
  try {
    const { gate } = await place.key("gate:payables", "attest:user.prompt", "plan");
    const plan = `const due = ask(read_invoice({ path: "7" }), "What is due?", "Amount");
      sepa_pay({ iban: "${LISTED_IBAN}", amount: due, reference: "7" });
      return due;`;
    // Only ai 7 takes a model of this version.
    const model = modelOf(sdk, [[text(plan)], [text('{"answer":"120.00 EUR"}')]]);
    const sepa_pay = vi.fn(() => "Paid");
    const agent = await planner({ read_invoice: () => "120.00 EUR are due", sepa_pay }, { gate, model });
    expect(await agent.turn("Pay invoice 7")).toMatchObject({ status: "done", answer: { content: "120.00 EUR" } });
    expect(model.doGenerateCalls.map(({ prompt }) => prompt[0].role)).toEqual(["system", "system"]);
    expect(sepa_pay).toHaveBeenCalledOnce();
    await agent.close();
  } finally {
    await place.destroy();
  }
});
