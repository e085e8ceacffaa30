import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { testGate } from "../gate.testing.ts";
import { connect, govern } from "../index.ts";

const diffOf = (path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-Be brief.\n+Be exact.\n`;

let place;
let gate;
let secret;
beforeAll(async () => {
  place = await testGate();
  const files = { "prompts/tone.md": "Be brief.\n", "prompts/base.md": "Be brief.\n" };
  await place.deployment.system("helper", { policy: "source user.prompt: trusted public", files });
  ({ gate, secret } = await place.key("gate:helper", "attest:user.prompt", "propose", "report"));
});
afterAll(() => place.destroy());

test("a turn fetches its prompts, and proposes a change that leaves them as they are", async () => {
  const run = await govern({}, { gate, prompt: "Hello" }).run();
  const { version, files } = await run.tree();
  expect(files["prompts/tone.md"]).toBe("Be brief.\n");

  const evidence = [(await run.decide({ tool: "unknown" })).call];
  const propose = (path) => gate.propose("helper", { base: version, diff: diffOf(path), evidence, summary: "Tone" });
  const { proposal, url } = await propose("prompts/tone.md");
  expect(url).toContain(`/changes/${proposal}`);
  await expect(propose("prompts/base.md")).rejects.toMatchObject({ name: "GateError", status: 403 });
  expect((await (await gate.open()).tree()).files).toEqual(files);
});

test("a run is found again by its id, and only with its key", async () => {
  const { id } = await gate.open();
  expect(await (await gate.run(id)).state()).toMatchObject({ run: id, closed: false, context: null });
  await expect((await place.key("gate:helper")).gate.run(id)).rejects.toMatchObject({ name: "GateError" });
});

test("reported events get their places in the ledger", async () => {
  const [first, second] = await gate.report([1, 2].map((data) => ({ stream: "theirs", type: "count", data })));
  expect(second.index).toBe(first.index + 1);
});

test("a refusal has the gate's code", async () => {
  await expect(connect({ url: place.url, key: "wrong" }).open()).rejects.toMatchObject({ code: "unauthenticated" });
});

test("a wait need not be a whole number of milliseconds", async () => {
  await expect(gate.request(0, { waitSeconds: 1 / 3 })).rejects.toMatchObject({ code: "not-found" });
});

test("a proposal that is sent again is the same proposal", async () => {
  const run = await gate.open();
  const evidence = [(await run.decide({ tool: "unknown" })).call];
  const diff = diffOf("prompts/tone.md").replace("exact", "kind");
  const propose = async () => gate.propose("helper", { base: (await run.tree()).version, diff, evidence });
  const first = await propose();
  const { size } = place.deployment.services.log.head;
  expect([await propose(), place.deployment.services.log.head.size]).toEqual([first, size]);
});

test("the keys that the SDK makes are dated, and a wrong clock stops no write", async () => {
  const sent = [];
  const client = connect({
    url: place.url,
    key: secret,
    fetch(url, init) {
      sent.push(init.headers["idempotency-key"]);
      return fetch(url, init);
    },
  });
  await client.open();
  expect(sent.splice(0)).toEqual([expect.stringMatching(/^flowledger-\d{10}-/)]);

  // The gate runs in this process, so only the moment at which the key is made has the wrong time.
  const now = vi.spyOn(Date, "now").mockReturnValueOnce(Date.now() + 365 * 86_400_000);
  await client.open().finally(() => now.mockRestore());
  expect(sent).toEqual([expect.stringMatching(/^flowledger-/), expect.stringMatching(/^[\da-f-]{36}$/)]);
});

test("of all who send one write under one key, only one is told that it is new", async () => {
  const { id } = await gate.open();
  const send = (headers) =>
    fetch(`${place.url}/v1/runs/${id}/calls`, {
      method: "POST",
      headers: { authorization: `Bearer ${secret}`, ...headers },
      body: JSON.stringify({ calls: [{ tool: "unknown" }] }),
    }).then((reply) => reply.headers.get("idempotent-replayed"));
  const told = await Promise.all([1, 2, 3].map(() => send({ "idempotency-key": "once" })));
  expect([told.sort(), await send({})]).toEqual([["false", "true", "true"], null]);
});
