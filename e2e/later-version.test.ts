import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { EMBEDDED } from "../db/database.testing.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { KNOWN_RULES, newestRules } from "../flow/rules.ts";
import { loadTree } from "../gate-worker/change/load.ts";
import { resigned } from "../gate-worker/compliance/packs/forge.testing.ts";
import { exportFiles, flawsOf, payables, verifyFiles } from "../gate-worker/compliance/packs/story.testing.ts";
import { fetchReport, reportOn } from "../gate-worker/compliance/reports/report.testing.ts";
import { EXAMINER } from "../gate-worker/core/gate/examiner.ts";
import { openServices } from "../gate-worker/core/open-services.ts";
import { LISTED_IBAN, OTHER_IBAN, SUPPLIERS, testDeployment } from "../gate-worker/core/services.testing.ts";
import { readTree, requireVersion } from "../gate-worker/governance/tree/read-tree.ts";
import { catchUp } from "../gate-worker/worker/catch-up.ts";
import { replayAll } from "../gate-worker/worker/full-replay.ts";
import { replayStatus } from "../gate-worker/worker/status.ts";
import { keysUnderHead } from "../ledger/succession.ts";
import { stored } from "./format-1/read.ts";
import { restore } from "./format-1/restore.ts";

// Each mock is one change that a later Flowledger might bring. What was stored before must still hold under it.

const later = vi.hoisted(() => ({ refusesIbans: false }));

vi.mock("../flow/decide/typed-channel.ts", async (load) => {
  const today = await load();
  function remainingBudget(scope) {
    const budget = today.remainingBudget(scope);
    if (!scope.rules.closesTypedChannel) return budget;
    return { ...budget, limits: { ...budget.limits, perElement: 0, listsPerElement: 0 } };
  }
  return { ...today, remainingBudget };
});

vi.mock("ibantools", async (load) => {
  const today = await load();
  return { ...today, isValidIBAN: (iban) => !later.refusesIbans && today.isValidIBAN(iban) };
});

vi.mock("../evidence/report/figures/calls.ts", async (load) => {
  const today = await load();
  function callsSection(...settings) {
    const section = today.callsSection(...settings);
    function figures(covered) {
      const { byTool, ...totals } = section.figures(covered);
      return { ...totals, slowest: 7, byTool: byTool.map((row) => ({ ...row, slowest: 7 })) };
    }
    return { ...section, figures };
  }
  return { ...today, callsSection };
});

vi.mock("../flow/trust-injections.ts", async (load) => {
  const today = await load();
  const findTrustInjection = (governance, event) =>
    event.type === "run.closed"
      ? { kind: "closing", what: "run", answerable: [{ principal: event.actor, part: "key" }] }
      : today.findTrustInjection(governance, event);
  return { ...today, findTrustInjection, INJECTION_KINDS: [...today.INJECTION_KINDS, "closing"] };
});

const ofType = async (deployment, type) => (await deployment.events()).filter((event) => event.type === type);

/** Appends as a dishonest gate would: with the log's keys, and past the rules. */
async function forge({ services }, { stream, actor, type }, body) {
  return (await services.gate.write((transaction) => transaction.append({ stream, actor, type, body }), {})).entry
    .index;
}

async function findingsOn(deployment, index) {
  await catchUp(deployment.services);
  const findings = (await ofType(deployment, "finding.raised")).map(({ body }) => body);
  return findings.filter(({ events }) => events[0] === index);
}

describe("a next version of the rules, which closes the typed channel and reads `approve` as a name", () => {
  const today = newestRules();
  const keywords = today.keywords.filter((word) => word !== "approve");
  const next = { ...today, version: today.version + 1, closesTypedChannel: true, keywords };
  let deployment;
  let story;
  let run;
  beforeAll(async () => {
    deployment = await testDeployment();
    story = await payables(deployment);
    run = await story.open();
    await story.call(run, LISTED_IBAN);
    await catchUp(deployment.services);
    KNOWN_RULES.push(next);
    await deployment.restart();
    await story.call(run, LISTED_IBAN);
  });
  afterAll(async () => {
    KNOWN_RULES.pop();
    await deployment.destroy();
  });

  test("is adopted at the first start, and decides the rest of an open run", async () => {
    expect(await ofType(deployment, "rules.adopted")).toMatchObject([
      { body: { from: today.version, version: next.version } },
    ]);
    expect((await ofType(deployment, "call.decided")).map(({ body }) => [body.rules, body.verdict])).toEqual([
      [today.version, "allow"],
      [next.version, "block"],
    ]);
  });

  test("drops all that a worker of the earlier version stored, since that one misreads later events", async () => {
    expect(await replayStatus(deployment.services)).toMatchObject({ events: 0 });
  });

  test("reads a policy that is in force as it did, and a new text by its own grammar", async () => {
    const { services } = deployment;
    const { files } = await readTree(services, requireVersion(services.gate.governance, "payables"));
    const load = (path, text) => loadTree(services, "payables", new Map(files).set(path, text));
    expect(await load("lists/suppliers.csv", SUPPLIERS.replace("Brume", "Brune"))).toMatchObject({
      changed: ["lists/suppliers.csv"],
    });
    const [path, text] = [...files].find(([name]) => name.endsWith(".flow"));
    await expect(load(path, `${text}# Edited`)).rejects.toThrow("approve");
  });

  test("events on both sides replay clean: in the gate, the worker, a full replay and offline", async () => {
    await deployment.restart();
    expect(await story.call(run, LISTED_IBAN)).toMatchObject({ verdict: "block" });
    await catchUp(deployment.services);
    const { events, stateDigest, ...full } = await replayAll(deployment.services);
    expect(full).toMatchObject({ divergences: 0, otherExaminer: 0, withoutContent: 0 });
    expect(await replayStatus(deployment.services)).toMatchObject({ events, stateDigest, divergences: 0 });
    const verdict = await verifyFiles(await exportFiles(deployment.services));
    expect([flawsOf(verdict), verdict.proved.join()]).toEqual(["", expect.stringContaining("3 verdicts replayed")]);
  });

  test("software that lacks it writes nothing and blames no event, and says why", async () => {
    const pack = await exportFiles(deployment.services);
    const { size } = deployment.services.log.head;
    KNOWN_RULES.pop();
    onTestFinished(() => void KNOWN_RULES.push(next));
    await expect(story.call(run, LISTED_IBAN)).rejects.toThrow(/409.*Upgrade Flowledger/);
    await expect(deployment.client("report")).rejects.toThrow("Upgrade Flowledger");
    await expect(replayAll(deployment.services)).rejects.toThrow("Upgrade Flowledger");
    await expect(openServices({ ...deployment.place, publicUrl: "" })).rejects.toThrow("Upgrade Flowledger");
    expect(flawsOf(await verifyFiles(pack))).toMatch(/^From event \d+ on, .* a later Flowledger\.$/);
    expect(deployment.services.log.head.size).toBe(size);
  });

  test("a decision that claims the older version is named, by both checks and offline", async () => {
    const decided = (await ofType(deployment, "call.decided")).at(-1);
    const index = await forge(deployment, decided, { ...decided.body, rules: today.version });
    const claim = `It claims version ${today.version} of the rules, but version ${next.version} is in force`;
    const detail = expect.stringContaining(claim);
    expect(await findingsOn(deployment, index)).toMatchObject([
      { rule: "replay-divergence", severity: "critical", detail },
      { rule: "broken-invariant", severity: "critical", detail },
    ]);
    expect(flawsOf(await verifyFiles(await exportFiles(deployment.services)))).toContain(
      `fails at event ${index}: it does not replay. ${claim}`,
    );
  });

  test("cannot be taken back: the gate refuses, and a forged adoption is named and changes nothing", async () => {
    const body = { from: next.version, version: today.version };
    const adopting = deployment.services.gate.record(({ append }) => append("rules.adopted", CONSOLE, body));
    await expect(adopting).rejects.toThrow("versions only rise");
    const index = await forge(deployment, (await ofType(deployment, "rules.adopted"))[0], body);
    expect(await findingsOn(deployment, index)).toMatchObject([
      { rule: "replay-divergence" },
      { rule: "broken-invariant" },
    ]);
    await deployment.restart();
    expect(await story.call(await story.open(), LISTED_IBAN)).toMatchObject({ verdict: "block" });
  });
});

describe("a library that no longer takes an IBAN for one", () => {
  const POLICY = "tool pay(iban: IBAN) returns trusted public\nallow any -> pay.iban";
  const { name } = EXAMINER;
  let deployment;
  let story;
  let call;
  beforeAll(async () => {
    deployment = await testDeployment();
    await deployment.system("plain", { policy: POLICY });
    const agent = await deployment.client("gate:plain");
    const { run } = await agent.post("/v1/runs");
    await agent.post(`/v1/runs/${run}/calls`, { calls: [{ tool: "pay", arguments: { iban: OTHER_IBAN } }] });
    [call] = await ofType(deployment, "call.decided");
    story = await payables(deployment);
    await story.payListed();
    later.refusesIbans = true;
  });
  afterAll(async () => {
    later.refusesIbans = false;
    EXAMINER.name = name;
    await deployment.destroy();
  });

  async function faults() {
    const found = [];
    await replayAll(deployment.services, { onFault: (fault) => found.push(fault) });
    return found;
  }

  test("under the examiner that the fact names, the difference is a divergence", async () => {
    expect(call.body.examiner).toBe(name);
    expect((await faults())[0]).toMatchObject({ rule: "replay-divergence", index: call.index });
  });

  test("under another examiner it is a warning that names both, as is a list that no longer parses", async () => {
    EXAMINER.name = "0123abcd";
    expect(await findingsOn(deployment, call.index)).toMatchObject([
      {
        rule: "other-examiner",
        severity: "warning",
        detail: expect.stringMatching(`conforms.*made by examiner ${name} and checked by examiner 0123abcd`),
      },
    ]);
    const tree = (await ofType(deployment, "tree.changed")).at(-1);
    expect(await findingsOn(deployment, tree.index)).toMatchObject([{ rule: "other-examiner", severity: "warning" }]);
    expect(await replayStatus(deployment.services)).toMatchObject({ divergences: 0 });
    expect(await replayAll(deployment.services)).toMatchObject({ divergences: 0, otherExaminer: 2 });
    expect(flawsOf(await verifyFiles(await exportFiles(deployment.services)))).toBe("");
  });

  test("the gate refuses to decide by such a list, and quotes none of it", async () => {
    await deployment.restart();
    await expect(story.open()).rejects.toThrow(/^409 .*The list suppliers was accepted once[^"]*refuses it\.$/);
  });

  test("facts that name no examiner, and a false verdict of another examiner, are divergences", async () => {
    const { examiner: _, ...nameless } = call.body;
    const forged = [
      await forge(deployment, call, nameless),
      await forge(deployment, call, { ...call.body, verdict: "block" }),
    ];
    expect((await faults()).filter(({ rule }) => rule === "replay-divergence")).toMatchObject([
      { index: forged[0], detail: expect.stringContaining("name no examiner") },
      { index: forged[1] },
    ]);
  });
});

describe("the first release's ledger, with new figures and a new kind of trust injection", () => {
  const expected = JSON.parse(readFileSync(stored("expected.json"), "utf8"));
  let place;
  let services;
  let old;
  let fresh;
  beforeAll(async () => {
    place = await EMBEDDED.create();
    await restore(place);
    services = await openServices({ ...place, publicUrl: "", clock: () => Date.parse(expected.time) + 60_000 });
    old = await fetchReport({ services }, expected.report);
    fresh = await reportOn({ services }, { ...old.json.subject, from: null, until: null });
  });
  afterAll(async () => {
    await services?.log.close();
    await place.destroy();
  });

  /** The flaws of a report that the holder of the log's key has edited. */
  async function flawsAfter(report, edit, changes = {}) {
    const json = structuredClone(report.json);
    edit(json);
    const files = Object.fromEntries(report.files);
    const { signers } = await keysUnderHead(place.database, services.keys);
    const signed = resigned(files, signers.at(-1), { "report.json": JSON.stringify(json), ...changes });
    return flawsOf(await verifyFiles(signed));
  }

  test("its honest report verifies, beside a new one that has them and lists the adoption", async () => {
    expect(old.json.format).toBe("flowledger-report/1");
    expect([await flawsAfter(old, () => {}), await flawsAfter(fresh, () => {})]).toEqual(["", ""]);
    const { calls, injections, governance } = fresh.json.figures;
    expect([calls.slowest, injections.byKind.closing > 0]).toEqual([7, true]);
    expect(String(fresh.files.get("tables/trust-injections.csv"))).toContain(",closing");
    expect(governance.changes.at(-1)).toMatchObject({ what: "rules", from: "1", by: [CONSOLE] });
  });

  test.each([
    ["changed", ({ calls }) => calls.blocked--, "calls.blocked"],
    ["left out", ({ injections }) => delete injections.byKind.signed, "injections.byKind.signed"],
    ["cut short", ({ calls }) => calls.byTool.pop(), "calls.byTool"],
    ["not of its format", ({ calls }) => Object.assign(calls, { slowest: 7 }), "calls.slowest"],
  ])("an old report with a figure that is %s fails", async (_, edit, path) => {
    expect(await flawsAfter(old, ({ figures }) => edit(figures))).toContain(`the events do not give: ${path}`);
  });

  test("so does a forged table, a new report that poses as an old one, and a format that is unknown", async () => {
    const path = "tables/trust-injections.csv";
    const table = String(old.files.get(path)).replace(/\d+\r\n$/, "99\r\n");
    expect(await flawsAfter(old, () => {}, { [path]: table })).toContain(`${path} is not the table`);
    const posing = (format) => (json) => Object.assign(json, { format });
    expect(await flawsAfter(fresh, posing("flowledger-report/1"))).toContain("older than the rules");
    expect(await flawsAfter(fresh, posing("flowledger-report/99"))).toContain("A later Flowledger");
  });

  test("its facts, which name no examiner, are those of another one", async () => {
    later.refusesIbans = true;
    onTestFinished(() => void Object.assign(later, { refusesIbans: false }));
    const { divergences, otherExaminer } = await replayAll(services);
    expect([divergences, otherExaminer > 0]).toEqual([0, true]);
  });
});
