import { afterAll, beforeAll, expect, test } from "vitest";
import { testGate } from "../gate.testing.ts";
import { connect, govern } from "../index.ts";

const diffOf = (path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-Be brief.\n+Be exact.\n`;

let place;
let gate;
beforeAll(async () => {
  place = await testGate();
  const files = { "prompts/tone.md": "Be brief.\n", "prompts/base.md": "Be brief.\n" };
  await place.deployment.system("helper", { policy: "source user.prompt: trusted public", files });
  ({ gate } = await place.key("gate:helper", "attest:user.prompt", "propose", "report"));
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
