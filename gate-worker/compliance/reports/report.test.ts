import { hash } from "node:crypto";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { withoutTriggers } from "../../../db/database.testing.ts";
import { renderPdf } from "../../../evidence/report/pdf/render.tsx";
import { renderApart } from "../../../evidence/report/pdf/render-apart.ts";
import { listGaps } from "../../../evidence/report/text/gaps.ts";
import { BODIES } from "../../../flow/events/event.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { parseNote } from "../../../ledger/format/note.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { setMode } from "../../governance/systems.ts";
import { erase } from "../erasure/erase.ts";
import { previewErasure } from "../erasure/preview.ts";
import { compliance } from "../feature.ts";
import { enrolSigner, join, lender } from "../lending.testing.ts";
import { setProfile } from "../profile.ts";
import { findReport } from "./history.ts";
import { makeReport } from "./make-report.ts";
import { downloadReport, orderReport } from "./orders.ts";
import { fetchReport, pagesOf, reportOn, verifyFiles } from "./report.testing.ts";

// Both take seconds each time. The tests that read the document render it themselves, and e2e/ runs the real ones.
vi.mock("../../../evidence/report/pdf/render-apart.ts", () => ({ renderApart: vi.fn(async () => new Uint8Array(1)) }));
vi.mock("../../../evidence/browser/verifier-page.ts", () => ({ verifierPage: async () => "<!doctype html>" }));

/** Berlin's clocks go forward on 29 March 2026, so these three days have 71 hours. */
const PERIOD = { system: "loans", from: "2026-03-28", to: "2026-03-30", timeZone: "Europe/Berlin" };
const [FIRST_MS, LAST_MS] = ["2026-03-27T23:00:00.000Z", "2026-03-30T21:59:59.999Z"].map(Date.parse);

const EU_LETTERS = "ÅäÖßçÉñÃøÆõšŽčřŮěłŃżĄőŰșȚăîġĦċāĶļēėųįľĺŕôđ Ελληνικά ΐώ Български ѝщъ";
const FORMULA = '=HYPERLINK("http://example.com")\nsecond line';
const MINUTE = 60_000;

let deployment;
let signer;
let report;

beforeAll(async () => {
  deployment = await testDeployment(undefined, { now: FIRST_MS - 86_400_000 });
  const { clock, services } = deployment;
  const [loans, other] = [await lender(deployment, "loans"), await lender(deployment, "other")];
  signer = await enrolSigner(deployment, "Zofia Wiśniewska");
  await setProfile(services, CONSOLE, "loans", { provider: EU_LETTERS, riskClass: "annex-iii-5b", retentionMonths: 6 });
  const mode = (to) => setMode(services, CONSOLE, { system: "loans", mode: to, reason: `Drill \u202e漢 ${to}` });
  const approved = (afterMs, reason) => ({ euros: 2000, signing: { signer, afterMs, reason } });

  clock.now = FIRST_MS - 1;
  await loans.lend();
  const straddling = await loans.open();
  const steps = {
    [new Date(FIRST_MS).toISOString()]: () => loans.lend(),
    "2026-03-28T09:00:00Z": () => straddling.call("undeclared", {}),
    "2026-03-28T10:00:00Z": () => loans.lend(approved(5 * MINUTE, "Checked the payslips")),
    "2026-03-28T12:00:00Z": () => loans.lend({ euros: 3000 }),
    "2026-03-28T22:59:59.999Z": () => loans.lend(),
    "2026-03-28T23:00:00Z": () => other.lend(approved(MINUTE, "Another system's reason")),
    "2026-03-29T00:30:00Z": () => mode("observe"),
    "2026-03-29T01:00:00Z": () => loans.lend({ euros: 4000, model: "model-2" }),
    "2026-03-29T01:30:00Z": () => mode("enforce"),
    "2026-03-29T12:00:00Z": () => loans.lend(approved(20 * MINUTE, FORMULA)),
    "2026-03-29T21:59:59.999Z": () => loans.lend(),
    "2026-03-29T22:00:00Z": () =>
      loans.lend({ euros: 9000, signing: { signer, afterMs: 9 * MINUTE, reason: "No", decision: "reject" } }),
    "2026-03-30T08:00:00Z": () => mode("stopped"),
    "2026-03-30T08:10:00Z": () => mode("enforce"),
    "2026-03-30T08:30:00Z": () =>
      services.gate.record(({ append }) => {
        const finding = {
          id: "0".repeat(64),
          rule: "rubber-stamping",
          severity: "warning",
          events: [],
          detail: "Too quick.",
        };
        append("finding.raised", CONSOLE, { ...finding, system: "other" });
        append("finding.raised", CONSOLE, { ...finding, system: "loans", principal: signer.person });
      }),
    "2026-03-30T09:00:00Z": () => loans.agent.post("/v1/events", { stream: "s", type: "t", data: {} }),
    [new Date(LAST_MS).toISOString()]: () => loans.lend({ euros: 5000 }),
    [new Date(LAST_MS + 1).toISOString()]: () => loans.lend(),
  };
  for (const [time, step] of Object.entries(steps)) {
    clock.now = Date.parse(time);
    await step();
  }
  clock.now = Date.parse("2026-04-20T00:00:00Z");
  report = await reportOn(deployment, PERIOD);
}, 120_000);
afterAll(() => deployment.destroy());

describe("the figures", () => {
  /** From the table, and with the platform's calendar: nothing here is shared with the report. */
  async function leavesOfPeriod() {
    const { log } = deployment.services;
    const all = (await log.leaves([...Array(log.head.size).keys()])).map(({ text }) => JSON.parse(text));
    const calendar = new Intl.DateTimeFormat("sv", { timeZone: "Europe/Berlin" });
    const streams = all.filter((e) => e.type === "run.opened" && e.body.system === "loans").map((e) => e.stream);
    return all
      .map((e) => ({ ...e, day: calendar.format(new Date(e.time)) }))
      .filter((e) => e.day >= PERIOD.from && e.day <= PERIOD.to)
      .filter((e) => streams.includes(e.stream) || e.body.system === "loans");
  }

  test("agree with a count straight from the leaves, day by day across the change of the clocks", async () => {
    const leaves = await leavesOfPeriod();
    const of = (type, holds = () => true) => leaves.filter((e) => e.type === type && holds(e.body, e));
    const countsOf = (within) => ({
      allowed: of("call.decided", (body, e) => within(e) && body.verdict === "allow").length,
      blocked: of("call.decided", (body, e) => within(e) && body.verdict === "block").length,
      requests: of("request.opened", (_, e) => within(e)).length,
    });
    const { use, calls, oversight, injections } = report.json.figures;

    expect(use.events).toBe(leaves.length);
    expect(use.days).toEqual(
      ["2026-03-28", "2026-03-29", "2026-03-30"].map((day) => ({
        day,
        runs: of("run.opened", (_, e) => e.day === day).length,
        ...countsOf((e) => e.day === day),
      })),
    );
    expect(use.days.map(({ runs }) => runs)).toEqual([4, 3, 2]);
    expect(calls).toMatchObject(countsOf(() => true));
    expect(calls.byTool.map(({ tool }) => tool).sort()).toEqual(["lend", null, "read"]);
    for (const row of calls.byTool) expect(row).toMatchObject(countsOf((e) => e.body.tool === row.tool));
    expect(calls.blocks.map(({ check, count }) => [check, count])).toEqual(
      ["condition", "undeclared-tool"].map((check) => [
        check,
        of("call.decided", (body) => body.block?.check === check).length,
      ]),
    );
    expect(calls.observed.events).toEqual(of("call.decided", (body) => body.mode === "observe").map((e) => e.index));
    expect(injections.signed.map(({ event }) => event)).toEqual(of("declassified").map((e) => e.index));
    expect(injections.byKind.attestation).toBe(
      leaves.filter(({ body }) => body.vouches || (body.context === "complete" && !body.parent)).length,
    );
    expect(injections.byPrincipal[0]).toMatchObject({ principal: signer.person, signed: of("declassified").length });
    expect(oversight.approved.events).toEqual(
      of("request.signed", (body) => body.decision === "approve").map((e) => e.index),
    );
    expect(oversight.stops.events).toEqual(of("mode.set", (body) => body.mode === "stopped").map((e) => e.index));
  });

  test("take in the period's first and last millisecond, and not one more", () => {
    const { use, extent } = report.json.figures;
    expect([use.periods[0].began, use.periods.at(-1).ended].map(Date.parse)).toEqual([FIRST_MS, LAST_MS]);
    expect(use.runs).toBe(9);
    expect(Date.parse(extent.covered.until) - Date.parse(extent.covered.from)).toBe(71 * 60 * MINUTE);
  });

  test("follow each request, and time people and modes", () => {
    const { oversight, governance, calls, keeping } = report.json.figures;
    expect(oversight.requests).toMatchObject({ used: 2, rejected: 1, expired: 1, open: 1, approved: 0 });
    expect(oversight.waits).toEqual({ fastest: 300, median: 540, p90: 1200, slowest: 1200 });
    expect(governance.modes.filter(({ mode }) => mode === "observe")).toMatchObject([
      { from: "2026-03-29T00:30:00.000Z", until: "2026-03-29T01:30:00.000Z" },
    ]);
    expect(governance.versions.map(({ model, runs }) => [report.json.words.names[model], runs])).toEqual([
      ["model-1", 8],
      ["model-2", 1],
    ]);
    expect([calls.blockedInVain.count, calls.withoutOutcome, keeping.reported.count]).toEqual([1, 0, 1]);
  });
});

describe("the zip", () => {
  /** As someone with the log's key could. */
  function resigned(path, change) {
    const files = new Map(report.files).set(path, Buffer.from(change(report.files.get(path).toString())));
    const manifest = JSON.parse(parseNote(files.get("manifest").toString()).text);
    const listed = manifest.files.find((file) => file.path === path);
    Object.assign(listed, { bytes: files.get(path).length, sha256: hash("sha256", files.get(path)) });
    return files.set("manifest", Buffer.from(deployment.services.log.signNote(`${JSON.stringify(manifest)}\n`)));
  }
  const edited = (edit) => (text) => {
    const json = JSON.parse(text);
    edit(json);
    return JSON.stringify(json);
  };

  test("verifies, and its digest is an event", async () => {
    const verdict = await verifyFiles(report.files);
    expect(verdict.flaws).toEqual([]);
    expect(verdict.proved.join()).toContain("Every figure in report.json");
    expect(report.made.body).toMatchObject({ digest: hash("sha256", report.zip), verified: true });
  });

  test.each([
    ["report.json", edited((json) => json.figures.calls.blocked--), "calls.blocked"],
    ["report.json", edited((json) => json.figures.injections.signed.pop()), "injections.signed.1"],
    ["report.json", edited((json) => Object.assign(json.figures, { extra: 1 })), "extra"],
    ["report.json", edited((json) => Object.assign(json.subject, { system: "other" })), "a figure"],
    ["report.json", edited((json) => Object.assign(json.subject, { until: "2026-12-31T00:00:00.000Z" })), "period"],
    ["report.json", edited((json) => Object.assign(json.subject, { from: null })), "period"],
    ["report.json", edited((json) => Object.assign(json.subject, { timeZone: "Nowhere" })), "does not verify"],
    ["tables/days.csv", (text) => text.replace("2026-03-28,4", "2026-03-28,5"), "not the table"],
  ])("fails verification with %s changed and signed again (%#)", async (path, change, cause) => {
    expect((await verifyFiles(resigned(path, change))).flaws).toEqual([
      { file: path, message: expect.stringContaining(cause) },
    ]);
  });

  test("has each signer and reason in a table, where a formula stays text, and nothing of another system", () => {
    const { data } = Papa.parse(report.files.get("tables/signed-declassifications.csv").toString().trim(), {
      header: true,
    });
    expect(data.map(({ name, reason }) => [name, reason])).toEqual([
      ["Zofia Wiśniewska", "Checked the payslips"],
      ["Zofia Wiśniewska", `'${FORMULA}`],
    ]);
    expect([...report.files.values()].join()).not.toContain("Another system's reason");
  });

  test("is stored encrypted, and is refused once a part is changed or missing", async () => {
    const { sql } = deployment.services.database;
    const first = sql`report = ${report.index} and part = 0`;
    const [row] = await sql`select * from report_parts where ${first}`;
    expect(row.ciphertext.includes("report.json")).toBe(false);
    await sql`update report_parts set ciphertext = ${row.ciphertext.subarray(1)} where ${first}`;
    await expect(fetchReport(deployment, report.index)).rejects.toThrow("was changed");
    await sql`delete from report_parts where ${first}`;
    await expect(fetchReport(deployment, report.index)).rejects.toThrow("is missing");
    await sql`insert into report_parts ${sql(row)}`;
  });
});

describe("the document", () => {
  let pages;
  beforeAll(async () => {
    pages = await pagesOf(await renderPdf(report.json));
  }, 60_000);

  test("has the system, the period, the integrity and the gaps on page one", () => {
    for (const text of [
      "loans",
      "2026-03-28 to 2026-03-30",
      "Europe/Berlin",
      "the period is not anchored",
      "began 9 runs",
    ]) {
      expect(pages[0]).toContain(text);
    }
    for (const gap of [
      "For 1 hour the gate recorded",
      "no server is shown",
      "reported 1 event",
      "Not declared in the period: deployer",
    ]) {
      expect(pages[0]).toContain(gap);
    }
    expect(pages[1]).toMatch(/^1\. The system/);
  });

  test("prints the EU's letters, and shows by code point what it cannot print or what is hidden", () => {
    expect(pages[1].replace(/[- ]/g, "")).toContain(EU_LETTERS.replaceAll(" ", ""));
    expect(pages[1]).toContain("Drill [U+202E][U+6F22] observe");
  });

  test("covers each clause and each type of event, and claims nothing that it must not", () => {
    const text = pages.join(" ");
    for (const clause of [
      "12(1)",
      "12(2)(a)",
      "12(2)(b)",
      "12(2)(c)",
      "12(3)",
      "13(3)(f)",
      "14",
      "19, 26(6)",
      "26(2), 26(5)",
    ]) {
      expect(text).toMatch(new RegExp(`Articles? ${clause.replace(/[()]/g, "\\$&")}`));
    }
    expect(text).toContain("Remote biometric identification: not applicable");
    expect(text).toContain("2 December 2027");
    expect(text.match(/\S+ Too quick/g)).toEqual(["Wiśniewska: Too quick"]);
    for (const [type, schema] of Object.entries(BODIES)) expect(schema.description && text).toContain(type);
    expect(text).not.toMatch(
      /complian(t|ce with)|tamper-?proof|court-admissible|anonym|2 August 2026|undefined|\bNaN\b/i,
    );
  });
});

describe("other periods", () => {
  test("an empty one says so, and shows a profile from after it as such", async () => {
    await setProfile(deployment.services, CONSOLE, "other", {
      deployer: "Late Bank",
      riskClass: "annex-iii-1a",
      retentionMonths: null,
    });
    const empty = await reportOn(deployment, { system: "other", from: "2026-04-02", to: "2026-04-03" });
    const pages = await pagesOf(await renderPdf(empty.json));
    expect(pages[0]).toContain("No use of the system was recorded in this period.");
    expect(pages[0]).toContain("Late Bank (declared after the period)");
    expect(pages.join()).not.toContain("not applicable");
    expect((await verifyFiles(empty.files)).flaws).toEqual([]);
  }, 60_000);

  test.each([
    [{}, { isOver: false }],
    [{ from: "2026-04-01", to: "2027-01-01" }, { isOver: false }],
    [{ from: "2030-01-01" }, { first: null }],
    [{ to: "2020-01-01" }, { first: null, registered: null }],
  ])("%j verifies", async (period, extent) => {
    const { json, files } = await reportOn(deployment, { system: "loans", ...period });
    expect(json.figures.extent).toMatchObject(extent);
    expect(listGaps(json)[0].text?.startsWith("All of it") ?? false).toBe(extent.first === null);
    expect((await verifyFiles(files)).flaws).toEqual([]);
  });

  test.each([
    [{ from: "2026-03-30", to: "2026-03-28" }, "reversed"],
    [{ from: "03/04/2026" }, "ambiguous"],
    [{ to: "2026-02-30" }, "no day"],
    [{ timeZone: "Berlin" }, "not a time zone"],
    [{ system: undefined }, "Name a system"],
  ])("%j is refused as %s", async (given, cause) => {
    await expect(orderReport(deployment.services, CONSOLE, { system: "loans", ...given })).rejects.toThrow(cause);
  });
});

describe("making it", () => {
  test("needs an auditor or a compliance officer of all systems", async () => {
    const { services } = deployment;
    for (const offer of [{ roles: ["operator", "admin"] }, { roles: ["compliance"], systems: ["loans"] }]) {
      const person = await join(deployment, "Someone", offer);
      await expect(orderReport(services, person, PERIOD)).rejects.toThrow("on all systems");
      await expect(downloadReport(services, person, report.index)).rejects.toThrow("on all systems");
    }
  });

  test("goes on after a restart that cut it short", async () => {
    const ordered = await orderReport(deployment.services, CONSOLE, PERIOD);
    const stopping = new AbortController();
    const progress = ({ stage }) => stage === "Checking the log" && stopping.abort();
    await expect(makeReport(deployment.services, ordered, { signal: stopping.signal, progress })).rejects.toThrow(
      "aborted",
    );
    await deployment.restart();
    const stop = await compliance.start(deployment.services);
    const endOf = async () => (await findReport(deployment.services, ordered.index)).ended?.type;
    await expect.poll(endOf, { timeout: 30_000 }).toBe("report.made");
    await stop();
    expect((await fetchReport(deployment, ordered.index)).json.figures).toEqual(report.json.figures);
  });

  test("records a failure", async () => {
    renderApart.mockRejectedValueOnce(Object.assign(new Error("/secret/path"), { code: "ENOSPC" }));
    const ended = await makeReport(deployment.services, await orderReport(deployment.services, CONSOLE, PERIOD));
    expect(ended).toMatchObject({ type: "report.failed", body: { detail: expect.stringMatching(/^[^/]*ENOSPC/) } });
  });

  test("starts again if a name is erased meanwhile, which also destroys the stored reports that quote it", async () => {
    const { services } = deployment;
    renderApart.mockImplementationOnce(async () => {
      const target = { cause: "subject", identifiers: ["zofia wisniewska"] };
      const { digest } = await previewErasure(services, CONSOLE, { target });
      const receipt = await erase(services, CONSOLE, { target, previewed: digest, reason: "Case 1" });
      expect(receipt.body.reports).toContain(report.index);
      return new Uint8Array(1);
    });
    const again = await reportOn(deployment, PERIOD);
    expect(again.json.words.names[signer.person]).toBeNull();
    expect([...again.files.values()].join()).not.toContain("Wiśniewska");
    expect((await verifyFiles(again.files)).flaws).toEqual([]);
    await expect(fetchReport(deployment, report.index)).rejects.toThrow("was erased");
    expect(await services.database.sql`select from report_parts where report = ${report.index}`).toHaveLength(0);
  });
});

describe("a ledger that fails verification", () => {
  const tamper = (statement) => withoutTriggers(deployment.place.database, statement);

  test("in its content gives a whole report that says so, and that verify fails", async () => {
    const { first } = report.json.figures.extent;
    await tamper(`update vault set ciphertext = 'x' || ciphertext where first = ${first + 1}`);
    const { json, files, made } = await reportOn(deployment, PERIOD);
    expect(made.body.verified).toBe(false);
    expect(json.figures.use.runs).toBe(9);
    expect((await verifyFiles(files)).flaws[0].message).toContain(`The content of event ${first + 1}`);
  });

  test("in an event of the period gives a report that says so on page one, with no figures", async () => {
    const [blocked] = report.json.figures.calls.blocks[0].events;
    await tamper(`update events set leaf = replace(leaf, '"block"', '"allow"') where index = ${blocked}`);
    const { json, made } = await reportOn(deployment, PERIOD);
    const pages = await pagesOf(await renderPdf(json));
    expect([made.body.verified, json.figures, pages.length]).toEqual([false, null, 1]);
    expect(pages[0]).toContain("The log FAILED verification");
  });
});
