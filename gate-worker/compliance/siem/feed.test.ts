import { afterAll, beforeAll, expect, test } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { setMode } from "../../governance/systems.ts";
import { enrolSigner, lender } from "../lending.testing.ts";

let deployment;
let loans;
let siem;
beforeAll(async () => {
  deployment = await testDeployment();
  const { services } = deployment;
  loans = await lender(deployment, "loans");
  siem = await deployment.client("audit");
  const signer = await enrolSigner(deployment, "Sina Signer");
  await loans.lend({ euros: 2000, note: "A private note", signing: { signer, reason: "A private reason" } });
  await loans.lend({ euros: 2000, signing: { signer, reason: "No", decision: "reject" } });
  await setMode(services, CONSOLE, { system: "loans", mode: "observe", reason: "A trial" });
  await loans.lend({ euros: 2000 });
  const finding = { id: "0".repeat(64), rule: "no-outcome", severity: "critical", events: [1], detail: "A detail." };
  await services.gate.record(({ append }) => append("finding.raised", CONSOLE, finding));
});
afterAll(() => deployment.destroy());

async function read(query) {
  const response = await deployment.app.request(`/v1/siem?${query}`, {
    headers: { authorization: `Bearer ${siem.secret}` },
  });
  const text = await response.text();
  const records = text.split("\n").slice(0, -1).map(JSON.parse);
  return { text, records, cursor: response.headers.get("flowledger-cursor"), next: response.headers.get("link") };
}

test("decisions, signatures and findings are OCSF events without content", async () => {
  const { records, text } = await read("");
  const [allow, block, approve, reject, logged] = [
    [1, 1],
    [2, 2],
    [1, 8],
    [2, 25],
    [1, 17],
  ];
  expect(records.slice(0, -1).map((record) => [record.action_id, record.disposition_id])).toEqual([
    ...[allow, block, approve, allow],
    ...[allow, block, reject],
    ...[allow, logged],
  ]);
  for (const record of records) {
    expect(record.type_uid).toBe(record.class_uid * 100 + record.activity_id);
    expect(record.category_uid).toBe(Math.floor(record.class_uid / 1000));
    expect(record).toMatchObject({
      time: expect.any(Number),
      severity_id: expect.any(Number),
      metadata: { version: "1.9.0" },
    });
  }
  expect(records[1]).toMatchObject({
    class_uid: 6003,
    actor: { user: { uid: loans.agent.id } },
    api: { operation: "lend" },
    src_endpoint: { svc_name: "loans" },
    metadata: { profiles: ["security_control"], product: { name: "Flowledger" } },
    unmapped: { block: { check: "condition" }, arguments: [{ label: "untrusted confidential" }, {}] },
  });
  expect(records.at(-1)).toMatchObject({ class_uid: 2004, severity_id: 5, finding_info: { uid: "0".repeat(64) } });
  expect(text).not.toMatch(/private|Sina|2000\.00/);
});

test("the cursor gives each record once, and then what is new", async () => {
  const paged = [];
  let page = { cursor: 0, next: "" };
  while (page.next !== null) {
    page = await read(`cursor=${page.cursor}&limit=3`);
    paged.push(...page.records);
  }
  expect(paged).toEqual((await read("")).records);
  expect((await read(`cursor=${page.cursor}`)).records).toEqual([]);
  await loans.lend();
  expect((await read(`cursor=${page.cursor}`)).records).toHaveLength(2);
});

test("it needs the audit right, and a cursor of this log", async () => {
  expect((await loans.agent.get("/v1/siem")).status).toBe(403);
  expect((await siem.get("/v1/siem?cursor=99999")).body.detail).toContain("past the end");
  expect((await siem.get("/v1/siem?cursor=x")).body.detail).toContain("cursor");
});
