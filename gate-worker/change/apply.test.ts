import { afterAll, beforeAll, expect, test } from "vitest";
import { checkTree } from "../../flow/change/checked-tree.ts";
import { consoleChallenge } from "../../flow/change/statement.ts";
import { BASE_PROMPT_PATH, POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { findTrustInjection } from "../../flow/trust-injections.ts";
import { createReader } from "../audit/queries/reader.ts";
import { putTree } from "../governance/tree/put-tree.ts";
import { replayAll } from "../worker/full-replay.ts";
import { FILES, governedDeployment, inPolicy, LIST, NEW_ROW, POLICY } from "./change.testing.ts";
import { loadTree } from "./load.ts";
import { proposeRollback } from "./propose.ts";
import { readReview } from "./review.ts";
import { setConsoleClosed } from "./sign.ts";
import { whatIf } from "./what-if.ts";

let world;
let services;
let [ada, bea, cem, olga] = [];
let first;
beforeAll(async () => {
  world = await governedDeployment();
  ({ services } = world);
  [ada, bea, cem] = await Promise.all(
    ["ada", "bea", "cem"].map((name) => world.person(name, { roles: ["operator"], groups: ["treasury"] })),
  );
  olga = await world.person("olga", { roles: ["admin"] });
  first = await world.tree();
});
afterAll(() => world.deployment.destroy());

const ADD_ROW = { [LIST]: (text) => text + NEW_ROW };
const rollback = async (restores) =>
  proposeRollback(services, olga.person, {
    system: "payables",
    base: (await world.tree()).tree.index,
    restores,
    summary: "Undo",
  });
const erase = (ref) =>
  services.gate.record((recorder) => {
    recorder.erase([ref]);
    recorder.append("note.added", CONSOLE, { event: 0, note: recorder.commit("Erased for a test") });
  });

async function flipsOf({ index }) {
  const { base, outcome } = await readReview(services, createReader(services, CONSOLE), index);
  return (await whatIf(services, base, outcome.after)).flips.map(({ call, becomes }) => [call, becomes]);
}

test("a list entry takes the quorum that it makes unnecessary, without its proposer, and a rollback undoes it", async () => {
  const proposed = await world.propose({ ...ADD_ROW, "prompts/tone.md": "Be brief.\n" }, { actor: ada.person });
  const rival = await world.propose({ "prompts/tone.md": "Be long.\n" });
  expect(proposed.body).toMatchObject({ direction: "widens", quorums: [{ group: "treasury", quorum: 2 }] });
  expect(await flipsOf(proposed)).toEqual([[world.blocked, "allow"]]);

  await expect(ada.sign(proposed)).rejects.toThrow(/You proposed this/);
  await expect(olga.sign(proposed)).rejects.toThrow(/takes 2 of treasury/);
  await expect(bea.sign(rival, "approve", proposed.index)).rejects.toThrow(/made for something else/);
  expect(await bea.sign(proposed)).toBeUndefined();
  await expect(bea.sign(proposed)).rejects.toThrow(/signed this already/);
  expect((await world.attempt()).verdict).toBe("block");

  const applied = await cem.sign(proposed);
  const paid = await world.attempt();
  expect(paid.verdict).toBe("allow");
  expect(findTrustInjection(services.gate.governance, applied).answerable).toEqual([
    { principal: ada.person, part: "proposer" },
    ...[bea.person, cem.person].sort().map((principal) => ({ principal, part: "applier" })),
  ]);
  await expect(olga.sign(rival)).rejects.toThrow(/must be proposed again/);

  const undo = await rollback(first.tree.index);
  expect(undo.body.direction).toBe("narrows");
  expect(await flipsOf(undo)).toEqual([[paid.call, "hard-rule"]]);
  await olga.sign(undo);
  expect((await world.tree()).files).toEqual(first.files);
  expect((await world.attempt()).request).toBeDefined();
  expect((await rollback(applied.index)).body.quorums).toMatchObject([{ group: "treasury", quorum: 2 }]);
});

test("a proposal against a stale base is refused", async () => {
  const reply = await world.agent.send("POST", "/v1/systems/payables/proposals", { base: first.tree.index, diff: "x" });
  expect(reply).toMatchObject({ status: 409, body: { detail: expect.stringMatching(/stale/) } });
});

test("one person cannot drop a tool and bring it back without its approvers", async () => {
  const { tree } = await world.tree();
  const without = POLICY.split(/\n(?! )/)
    .filter((statement) => !statement.includes("sepa_pay"))
    .join("\n");
  await olga.sign(await world.propose({ [POLICY_PATH]: without }, { actor: olga.person }));
  const again = await world.propose(
    { [POLICY_PATH]: `${without}\ntool sepa_pay(iban: IBAN)\nallow any -> sepa_pay.*\n` },
    { actor: olga.person },
  );
  expect(again.body.quorums).toMatchObject([{ group: "treasury", quorum: 2 }]);

  const undo = await rollback(tree.index);
  await ada.sign(undo);
  await bea.sign(undo);
});

test("no key, and no event without the signatures, can apply a change", async () => {
  const { index: proposal } = await world.propose(ADD_ROW);
  const { files } = await world.tree();
  for (const actor of [world.reviewer, ada.person, CONSOLE]) {
    const forged = { proposal, proposer: world.reviewer, signers: [actor] };
    await expect(
      services.gate.record((recorder) => putTree(recorder, actor, "payables", files, forged)),
    ).rejects.toThrow(/lacks the signatures/);
  }
  await expect(
    services.gate.record((recorder) => putTree(recorder, world.reviewer, "payables", files)),
  ).rejects.toThrow(/signed proposal/);
});

test("an agent that asks again gets the same proposal, and after a rejection a refusal", async () => {
  const change = inPolicy("5000.00", "9000.00");
  const proposed = await world.propose(change);
  expect((await world.propose(change)).index).toBe(proposed.index);
  await ada.sign(proposed, "reject");
  await expect(bea.sign(proposed)).rejects.toThrow(/has been rejected/);
  await expect(world.propose(change)).rejects.toThrow(/was rejected/);
});

test("an agent fetches its prompts and definitions of a version, and never a list", async () => {
  const runner = await world.deployment.client("gate:payables");
  const { body } = await runner.get(`/v1/systems/payables/tree?version=${first.tree.index}`);
  const { [LIST]: _, ...forAgent } = FILES;
  expect(body).toEqual({ version: first.tree.index, files: forAgent, erased: [] });
  expect(Object.keys((await world.agent.get("/v1/systems/payables/tree")).body.files)).not.toContain(LIST);
  expect((await (await world.deployment.client("report")).get("/v1/systems/payables/tree")).status).toBe(403);
});

test("only an admin's signature closes the console's way in, which then takes the base prompt alone", async () => {
  const { governance } = services.gate;
  const signature = (closed) => ({
    key: olga.key,
    assertion: olga.authenticator.assert(
      consoleChallenge(governance.origin, olga.person, closed, governance.settings.get("consoleClosed")?.index ?? null),
    ),
  });
  const load = async (path, text) =>
    loadTree(services, "payables", new Map((await world.tree()).files).set(path, text));
  expect(findTrustInjection(governance, (await load("skills/a.md", "One")).tree).answerable).toEqual([
    { principal: CONSOLE, part: "applier" },
  ]);

  const closing = signature(true);
  await setConsoleClosed(services, olga.person, true, closing);
  for (const [path, text] of [
    ["skills/a.md", "Two"],
    [LIST, FILES[LIST] + NEW_ROW],
    [POLICY_PATH, `${POLICY}#\n`],
  ]) {
    await expect(load(path, text)).rejects.toThrow(/closed for all but the base prompt/);
  }
  expect((await load(BASE_PROMPT_PATH, "A new base.")).changed).toEqual([BASE_PROMPT_PATH]);
  const reopen = (recorder) => recorder.append("setting.changed", CONSOLE, { name: "consoleClosed", value: false });
  await expect(services.gate.record(reopen)).rejects.toThrow(/only by an admin's signature/);

  await setConsoleClosed(services, olga.person, false, signature(false));
  await expect(setConsoleClosed(services, olga.person, true, closing)).rejects.toThrow(/made for something else/);
});

test("a rollback names what it cannot restore: what is erased, and the base prompt", async () => {
  await olga.sign(await world.propose({ "prompts/tone.md": "Now." }));
  await erase(first.manifest.get("prompts/tone.md"));
  const undo = await rollback(first.tree.index);
  expect((await readReview(services, createReader(services, CONSOLE), undo.index)).notRestored).toEqual([
    "prompts/tone.md",
    BASE_PROMPT_PATH,
  ]);
  await olga.sign(undo);
  expect((await world.tree()).files).toEqual(
    new Map([...first.files, ["prompts/tone.md", "Now."], [BASE_PROMPT_PATH, "A new base."]]),
  );
});

test("a call whose content is gone counts as unknown", async () => {
  const [{ entry }] = await services.log.leaves([world.blocked]);
  const base = await world.tree();
  const after = checkTree(new Map(base.files).set(LIST, FILES[LIST] + NEW_ROW));
  const before = await whatIf(services, base, after);
  await erase({ at: world.blocked, commitment: entry.body.arguments[0].content });
  expect(await whatIf(services, base, after)).toEqual({ ...before, unknown: 1, flips: before.flips.slice(1) });
});

test("every old decision still replays under the policy of its day", async () => {
  expect(services.gate.governance.systems.get("payables").trees.length).toBeGreaterThan(7);
  const faults = [];
  await replayAll(services, { onFault: (fault) => faults.push(fault) });
  expect(faults).toEqual([]);
});
