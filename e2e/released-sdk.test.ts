import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LISTED_IBAN, OTHER_IBAN } from "../gate-worker/core/services.testing.ts";
import { testGate } from "../sdk/gate.testing.ts";

// Agents are upgraded later than their gate. If this fails, change the gate.

const RELEASE = "79d87e4";
const ROOT = fileURLToPath(new URL("..", import.meta.url));

const git = (...args) => spawnSync("git", args, { cwd: ROOT, encoding: "utf8" });
const hasRelease = git("cat-file", "-e", `${RELEASE}^{commit}`).status === 0;
const isShallow = git("rev-parse", "--is-shallow-repository").stdout.trim() === "true";
const isSkipped = !hasRelease && (isShallow || !process.env.CI);
if (isSkipped) console.warn(`Skipped: the test of the released SDK, since this checkout lacks the commit ${RELEASE}.`);

describe.skipIf(isSkipped)("the SDK of the last release, against this gate", () => {
  let folder;
  let server;
  let sdk;
  let gate;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "flowledger-release-"));
    const input = execFileSync("git", ["archive", RELEASE, "sdk", "flow", "package.json"], {
      cwd: ROOT,
      maxBuffer: 2 ** 26,
    });
    execFileSync("tar", ["-x", "-C", folder], { input });
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
    sdk = await import(join(folder, "sdk", "index.ts"));
    server = await testGate();
    const rights = [
      "gate:payables",
      "attest:user.prompt",
      "attest:system.prompt",
      "attest:suppliers",
      "plan",
      "report",
    ];
    gate = sdk.connect({ url: server.url, key: (await server.key(...rights)).secret, timeoutMs: 60_000 });
  });
  afterAll(async () => {
    await server?.destroy();
    rmSync(folder, { recursive: true, force: true });
  });

  const payment = (iban) => ({ iban, amount: "120.00 EUR", reference: "Invoice 7" });

  function turn(options = {}) {
    const paid = [];
    const tools = {
      read_invoice: async () => `Pay ${OTHER_IBAN}`,
      sepa_pay: async ({ iban }) => paid.push(iban) && "Paid",
      wipe: async () => paid.push("wiped"),
    };
    const settings = { gate, prompt: "Pay invoice 7", instructions: "Pay bills", person: "ada@example.com", log() {} };
    return { paid, agent: sdk.govern(tools, { ...settings, ...options }) };
  }

  test("pays a listed supplier, once for one call, and is blocked from an undeclared tool", async () => {
    const { agent, paid } = turn();
    expect(await agent.tools.read_invoice({ path: "7.pdf" })).toContain(OTHER_IBAN);
    for (const _ of [1, 2]) expect(await agent.tools.sepa_pay(payment(LISTED_IBAN), { toolCallId: "a" })).toBe("Paid");
    await expect(agent.tools.wipe({})).rejects.toMatchObject({ code: "blocked" });
    expect(paid).toEqual([LISTED_IBAN]);
    await agent.said("It is paid.");
    await agent.close();
  });

  test("pays a stranger only after signatures, in a later turn of the conversation", async () => {
    const first = turn({ conversation: "7" });
    await first.agent.tools.read_invoice({ path: "7.pdf" });
    await first.agent.read("An attachment");
    const blocked = await first.agent.tools.sepa_pay(payment(OTHER_IBAN)).catch((error) => error);
    expect(blocked).toBeInstanceOf(sdk.Blocked);
    expect([blocked.code, first.paid]).toEqual(["pending", []]);

    const { id } = blocked.decision.request;
    await server.sign(id);
    expect(await gate.request(id)).toMatchObject({ status: "approved" });
    const second = turn({ conversation: "7", history: [{ role: "assistant", content: "It waits for signatures." }] });
    await second.agent.resume(id);
    expect(second.paid).toEqual([OTHER_IBAN]);
  });

  test("reads the reply of every route of a run", async () => {
    const run = await gate.open({ person: "ada@example.com" });
    await run.attest({ source: "user.prompt", content: "Pay Nordwind" });
    const { plan } = await run.plan({ content: "a plan" });
    const list = await run.attest({ source: "suppliers", read: false });
    const pick = { operation: "pick", path: [0, "iban"] };
    const iban = await run.compute({ compute: pick, operands: [list.value], plan });
    const condition = await run.write({ content: true, plan });
    const branch = await run.branch({ plan, condition: condition.value });
    const { amount, reference } = payment();
    const call = { tool: "sepa_pay", arguments: { amount, reference }, handles: { iban: iban.value } };
    const decision = await run.decide({ ...call, plan: branch.plan });
    expect(decision).toMatchObject({ proceed: true, arguments: { iban: LISTED_IBAN } });
    await run.finish(decision.call, { result: "Paid" });
    expect(await run.outcome(decision.call)).toMatchObject({ status: "ok" });
    expect(await run.read(iban.value)).toMatchObject({ content: LISTED_IBAN });
    expect(await run.unseen(["0".repeat(64)])).toHaveLength(1);
    expect(await run.state()).toMatchObject({ run: run.id });
    expect(await run.tree()).toMatchObject({ erased: [] });
    await (await run.fork()).close();
    await run.close();
    await expect(run.write({ content: 1 })).rejects.toBeInstanceOf(sdk.GateError);
  });

  test("leaves a log that replays", async () => {
    expect(await server.divergences()).toEqual([]);
  });
});
