import { MockLanguageModelV3 } from "ai/test";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { signAs } from "../../gate-worker/approvals/software-signer.ts";
import { createReader } from "../../gate-worker/audit/queries/reader.ts";
import { governedDeployment } from "../../gate-worker/change/change.testing.ts";
import { readReview } from "../../gate-worker/change/review.ts";
import { OTHER_IBAN } from "../../gate-worker/core/services.testing.ts";
import { refineByModel } from "../../sdk/refine/by-model.ts";
import { openDesk } from "../../sdk/refine/desk.ts";
import { refine } from "./run-refine.ts";

const REJECTED_IBAN = "NL91ABNA0417164300";
const pay = (iban) => ({ tool: "sepa_pay", arguments: { iban, amount: "9.00 EUR", reference: "7" } });

let world;
beforeAll(async () => {
  world = await governedDeployment();
  const signers = await Promise.all(["ada", "bea"].map((name) => world.person(name, { groups: ["treasury"] })));
  for (const iban of [...Array(16).fill(OTHER_IBAN), ...Array(3).fill(REJECTED_IBAN)]) {
    const { request } = await world.attempt(pay(iban));
    for (const signer of signers) await signAs(world.services, signer, { request: request.id, reason: "Checked" });
  }
  const { request } = await world.attempt(pay(REJECTED_IBAN));
  await signAs(world.services, signers[0], { request: request.id, decision: "reject", reason: "Forged" });
  for (const tool of ["refund", "bash", "x(){}"].flatMap((name) => Array(3).fill(name)))
    await world.attempt({ tool, arguments: { invoice: 7 } });
});
afterAll(() => world.deployment.destroy());

async function changedLines({ proposal, refusal }) {
  if (refusal) return refusal.split(":")[0];
  const { outcome } = await readReview(world.services, createReader(world.services, CONSOLE), proposal);
  return outcome.diff.match(/^[+-](?![+-]).*/gm).join("\n");
}

test("refine proposes the repeated payee, the unused rule and the undeclared tool, once, and applies nothing", async () => {
  const before = await world.tree();
  const filed = await refine(world.services, "payables");
  expect(await Promise.all(filed.map(changedLines))).toEqual([
    `+${OTHER_IBAN},not on file,not on file`,
    "-allow hr.records -> read_invoice.path",
    "+tool refund(invoice?: Json critical)",
    "widens-own-capability",
  ]);
  expect((await refine(world.services, "payables")).map(({ proposal }) => proposal)).toEqual(
    filed.map(({ proposal }) => proposal),
  );
  expect(await world.tree()).toEqual(before);

  const { governance } = world.services.gate;
  const proposer = governance.events.find(({ index }) => index === filed[0].proposal).actor;
  expect([...governance.keys.get(proposer).rights]).toEqual(["audit", "propose"]);
});

test("a model takes its place with the same two rights, and meets the same gate", async () => {
  const { secret } = await world.deployment.client("audit", "propose");
  const desk = await openDesk(
    { url: "http://localhost", key: secret, fetch: (url, init) => world.deployment.app.request(url, init) },
    "payables",
  );
  const steps = ["prompts/base.md", "skills/payees.md"].map((path) => {
    const input = JSON.stringify({ path, text: "Ask first.", summary: path, evidence: [world.blocked] });
    return [{ type: "tool-call", toolCallId: path, toolName: "propose", input }];
  });
  const model = new MockLanguageModelV3({
    doGenerate: async () => {
      const content = steps.shift() ?? [];
      return {
        content,
        finishReason: { unified: content.length ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  expect(await Promise.all((await refineByModel(desk, model)).map(changedLines))).toEqual([
    "base-prompt",
    "+Ask first.",
  ]);
  expect(model.doGenerateCalls[0].tools.map(({ name }) => name)).toEqual(["read", "propose"]);
});
