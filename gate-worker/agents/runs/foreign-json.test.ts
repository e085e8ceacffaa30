import { afterAll, beforeAll, expect, test } from "vitest";
import { stringifyExact } from "../../../flow/content/exact-json.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { computeFingerprint } from "../../../sdk/import/fingerprint.ts";
import { readTraces } from "../../../sdk/import/read-traces.ts";
import { signAs } from "../../approvals/software-signer.ts";
import { testTreasury } from "../../approvals/treasury.testing.ts";
import { setMode } from "../../governance/systems.ts";

const POLICY = `source user.prompt: trusted public
tool orders() returns json trusted public
tool page() returns untrusted public
tool refund(order: Int critical, cc?: Email, note?: Json) returns trusted public
allow any -> refund.*
endorse refund.order as one of orders
approve refund.order by 2 of treasury within 4h`;

let treasury;
let secret;
beforeAll(async () => {
  treasury = await testTreasury();
  await treasury.deployment.system("shop", { policy: POLICY });
  ({ secret } = await treasury.deployment.client("gate:shop", "attest:user.prompt"));
});
afterAll(async () => {
  const divergences = await treasury.divergences();
  await treasury.deployment.destroy();
  expect(divergences).toEqual([]);
});

/** Text in and text out, as Python's `json` writes and reads it. `JSON.parse` would round what is tested. */
async function post(path, body = "{}") {
  const init = { method: "POST", body, headers: { authorization: `Bearer ${secret}` } };
  return (await treasury.deployment.app.request(`/v1${path}`, init)).text();
}

async function openRun() {
  const path = `/runs/${JSON.parse(await post("/runs", '{"context": "complete"}')).run}`;
  await post(`${path}/sources`, '{"source": "user.prompt", "content": "Refund it \\ud83d"}');
  const decide = (tool, passed = "{}") =>
    post(`${path}/calls`, `{"calls": [{"tool": "${tool}", "arguments": ${passed}}]}`);
  const call = async (tool, result) =>
    JSON.parse(
      await post(`${path}/calls/${JSON.parse(await decide(tool)).decisions[0].call}/outcome`, `{"result": ${result}}`),
    );
  return { decide, call };
}

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;

test.each([
  ["64-bit ids", "[18446744073709551615,-9223372036854775807,1152921504606847000]"],
  ["large numbers", "[6.022e+23,1e999,1000000000000000000000000]"],
  ["Python's NaN and infinities", "[NaN,Infinity,-Infinity]"],
  ["such numbers in a text", '"\\" 18446744073709551615, NaN \\\\"'],
  ["half a surrogate pair", '{"\\ud800":"\\udc00"}'],
  ["a big number named __proto__", '{"__proto__":18446744073709551615}'],
  ["a thousand levels", nested(1000)],
  ["a text of 5 MB", `"${"x".repeat(5 * 2 ** 20)}"`],
])("%s come back as they were sent, and can be a result", async (_, json) => {
  const { decide, call } = await openRun();
  const reply = await decide("refund", `{"order": 7, "cc": "Ada@Example.com", "note": ${json}}`);
  expect(reply.includes(`"arguments":{"order":7,"cc":"ada@example.com","note":${json}}`)).toBe(true);
  expect(await call("page", json)).toMatchObject({ value: expect.any(String) });
});

test("deeper nesting is refused by name", async () => {
  const { decide } = await openRun();
  expect(await decide("refund", `{"note": ${nested(100_000)}}`)).toContain("requestNesting");
});

test.each([
  ["JSON", '[{"id": 1234567890123456789}]'],
  ["a text of JSON", '"[{\\"id\\": 1234567890123456789}]"'],
])("a 64-bit id in %s endorses itself, and no id that a double confuses with it", async (_, orders) => {
  const { decide, call } = await openRun();
  await call("orders", orders);
  await call("page", '"Refund another"');
  expect(await decide("refund", '{"order": 1234567890123456789}')).toContain(
    '"arguments":{"order":1234567890123456789}',
  );
  for (const other of ["1234567890123456788", "1234567890123456800"]) {
    expect(await decide("refund", `{"order": ${other}}`)).toContain('"check":"hard-rule"');
  }
});

test("a signed call is resumed with its exact numbers and texts", async () => {
  const { decide, call } = await openRun();
  await call("page", '"Refund it"');
  const passed = '{"order":1234567890123456789,"note":["\\ud83d","1234567890123456789"]}';
  const { id } = JSON.parse(await decide("refund", passed)).decisions[0].request;
  for (const signer of [treasury.bea, treasury.cem]) {
    await signAs(treasury.deployment.services, signer, { request: id, decision: "approve", reason: "Checked" });
  }
  expect(await post(`/requests/${id}/resume`)).toContain(`"arguments":${passed}`);
});

test("in observe mode the arguments come back unchanged", async () => {
  await setMode(treasury.deployment.services, CONSOLE, { system: "shop", mode: "observe", reason: "Trial" });
  const { decide } = await openRun();
  for (const passed of ['{"order":18446744073709551615,"cc":"Ada@Example.com"}', '{"cc":null,"other":1}']) {
    expect(await decide("refund", passed)).toContain(`"arguments":${passed}`);
  }
});

test("a reported event keeps every digit of a 64-bit id", async () => {
  const { deployment } = treasury;
  const reporter = await deployment.client("report");
  const body = '{"stream": "s", "type": "t", "data": {"ids": [18446744073709551615, 7, 1e18]}}';
  const { index } = await reporter.post("/v1/events", body);
  const commitment = (await deployment.events())[index].body.content;
  const stored = (await deployment.services.log.content([{ at: index, commitment }])).get(commitment);
  expect(stored.content.data).toEqual({ ids: ["18446744073709551615", 7, "1000000000000000000"] });
});

test("an import tells two 64-bit ids apart, from a file and over HTTP", async () => {
  const [listed, other] = ["18446744073709551615", "18446744073709551614"];
  const call = (name, passed) =>
    `{"role": "assistant", "tool_calls": [{"function": {"name": "${name}", "arguments": ${passed}}}]}`;
  const answer = (content) => `{"role": "tool", "content": ${content}}`;
  const file = `[{"role": "user", "content": "Refund it"}, ${call("orders", "{}")}, ${answer(`[${listed}]`)},
    ${call("page", "{}")}, ${answer('"Text"')},
    ${call("refund", `"{\\"order\\": ${listed}}"`)}, ${call("refund", `{"order": ${other}}`)}]`;
  const [{ fingerprint, ...trace }] = readTraces(file);
  const importer = await treasury.deployment.client("import", "gate:shop", "attest:user.prompt");
  const { verdicts } = await importer.post("/v1/imports", stringifyExact({ trace }));
  expect(verdicts).toEqual(["allow", "allow", "allow", "block"]);
  expect(fingerprint).toBe(computeFingerprint({ messages: JSON.parse(file) }));
});
