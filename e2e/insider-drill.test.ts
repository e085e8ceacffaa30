import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { unzip } from "../evidence/archive/zip.testing.ts";
import { buildStatement, hashStatement } from "../flow/signing/statement.ts";
import { retold } from "../gate-worker/compliance/packs/forge.testing.ts";
import {
  exportFiles,
  exportZip,
  flawsOf,
  payables,
  verifyFiles,
} from "../gate-worker/compliance/packs/story.testing.ts";
import { testDeployment } from "../gate-worker/core/services.testing.ts";
import { setMode } from "../gate-worker/governance/systems.ts";
import { addAnchor } from "../gate-worker/integrity/anchoring/configure.ts";
import { findingOfAnchor } from "../gate-worker/integrity/anchoring/findings.ts";
import { openAnchorer } from "../gate-worker/integrity/anchoring/open-anchorer.ts";
import { startAuthority } from "../ledger/anchors/authority.testing.ts";
import { parseCheckpoint } from "../ledger/format/checkpoint.ts";
import { parseNote } from "../ledger/format/note.ts";
import { formatTrust } from "../ledger/format/trust-file.ts";
import { verifyLog } from "../ledger/verify.ts";
import { startWitness } from "../ledger/witness/witness.testing.ts";
import { flowledger } from "./cli.testing.ts";
import { rewrite } from "./insider.testing.ts";

// docs/insider-drill.md tells the same four stories.

let deployment;
let honest;
let story;
let witness;
/** The auditor's: a trust file, and the last checkpoint that their witness cosigned. */
let trust;
let since;
/** The log's size before the approved payment, and before the anchor that covers it. */
let backup;
let beforeAnchor;

const anchor = async (services) => (await (await openAnchorer(services)).anchor())[0];

beforeAll(async () => {
  deployment = await testDeployment();
  honest = deployment.services;
  witness = await startWitness(honest.log.vkey);
  story = await payables(deployment);
  await addAnchor(honest, { name: "auditor", service: { kind: "witness", vkey: witness.vkey, url: witness.url } });
  await story.payListed();
  await anchor(honest);
  backup = honest.log.head.size;
  await story.payApproved();
  beforeAnchor = honest.log.head.size;
  await anchor(honest);
  trust = formatTrust(witness.folder.trust());
  since = parseCheckpoint(parseNote(witness.folder.latest(honest.log.origin)).text);
});
afterAll(() => Promise.all([witness.close(), deployment.destroy()]));

async function forge(size, edit, clock) {
  const forged = await rewrite(honest, size, edit, clock);
  onTestFinished(forged.destroy);
  return forged.services;
}

/** The forgery passes every check that rests on the operator's keys, and fails each that rests on the auditor. */
async function expectCaught(forged) {
  expect(await verifyLog(forged)).toMatchObject({ ok: true });
  expect((await anchor(forged)).error).toMatchObject({ code: "fork" });
  const [standing] = (await openAnchorer(forged)).book.standings;
  expect(findingOfAnchor(standing, Date.now())).toMatchObject({ rule: "witness-refuses", severity: "critical" });

  const zip = await exportZip(forged);
  const files = await unzip(zip);
  expect(flawsOf(await verifyFiles(files, honest.log.vkey))).toBe("");
  expect(flawsOf(await verifyFiles(files, trust))).toContain("no cosignature by the witnesses of your trust file");
  return { zip, files };
}

describe("an insider with the database and all keys", () => {
  it("changes nothing by writing the same log again, so that the failures below are for their cause", async () => {
    const copy = await forge(honest.log.head.size);
    expect(copy.log.head).toEqual(honest.log.head);
    expect(flawsOf(await verifyFiles(await exportFiles(copy, { anchored: true }), trust, { since }))).toBe("");
  });

  it("is caught rewriting an approval, even with the approver's own key", async () => {
    const [{ person, authenticator }] = story.signers;
    let opened;
    const edit = (event, transaction) => {
      if (event.type === "request.opened") opened = event;
      if (event.type !== "request.signed" || event.actor !== person) return event;
      const body = { ...event.body, reason: transaction.commit("The supplier confirmed the new account.") };
      const assertion = authenticator.assert(hashStatement(buildStatement(honest.log.origin, opened, person, body)));
      return { ...event, body: { ...body, assertion } };
    };
    const forged = await forge(beforeAnchor, edit);
    const { zip, files } = await expectCaught(forged);
    expect(flawsOf(await verifyFiles(files, honest.log.vkey, { since }))).toMatch(/another history|with --since/);

    const [pack, trustFile] = [join(forged.folder, "pack.zip"), join(forged.folder, "trust.txt")];
    writeFileSync(pack, zip);
    writeFileSync(trustFile, trust);
    const { status, stdout } = await flowledger(undefined, ["verify", pack, "--trust", trustFile]);
    expect([status, stdout]).toEqual([1, expect.stringContaining(`for events ${backup - 1} to`)]);

    const withOldAnchors = await forge(beforeAnchor + 1, edit);
    expect(flawsOf(await verifyFiles(await exportFiles(withOldAnchors), trust))).toContain("anchors another history");
  });

  it("is caught restoring a backup", async () => {
    const restored = await forge(backup);
    await expectCaught(restored);
    // Cut off at its last cosignature, the backup is a true part of the log. Only the auditor's checkpoint says it is not all.
    const cut = await exportFiles(restored, { anchored: true });
    expect(await verifyFiles(cut, trust)).toMatchObject({ ok: true, through: backup - 2 });
    expect(flawsOf(await verifyFiles(cut, trust, { since }))).toContain("rolled back");
  });

  it("is caught back-dating an event into the past that was witnessed", async () => {
    // The stop is slipped in after the approved payment was decided, and dated as if it had come then.
    const [{ entry: then }] = await honest.log.leaves([beforeAnchor - 2]);
    const clock = { now: Date.parse(then.time) };
    const forged = await forge(beforeAnchor - 1, undefined, clock);
    const stop = await setMode(forged, "console", { system: "payables", mode: "stopped", reason: "In time." });
    clock.now = undefined;
    expect(stop.time).toBe(then.time);
    await expectCaught(forged);
  });

  it("is caught showing two histories", async () => {
    const other = await forge(honest.log.head.size);
    await setMode(other, "console", { system: "payables", mode: "observe", reason: "Shown to nobody else." });
    await setMode(honest, "console", { system: "payables", mode: "stopped", reason: "Shown to the auditor." });
    expect(flawsOf(await verifyFiles(await exportFiles(honest), trust, { since }))).toBe("");
    await expectCaught(other);
  });
});

describe("with a timestamp authority and no witness", () => {
  it("a history that was made up afterwards shows by how late it was anchored, and a date by the anchor before it", async () => {
    const authority = await startAuthority();
    const madeUp = await testDeployment(undefined, { now: Date.now() - 3 * 86_400_000 });
    onTestFinished(() => Promise.all([authority.close(), madeUp.destroy()]));
    const { services } = madeUp;
    const certificates = [authority.root.toString("base64")];
    await addAnchor(services, { name: "tsa", service: { kind: "rfc3161", url: authority.url, certificates } });
    await (await payables(madeUp)).payApproved();
    const threeDaysAgo = new Date(madeUp.clock.now).toISOString();
    madeUp.clock.now = undefined;
    await anchor(services);
    const files = await exportFiles(services);

    const stamped = `log ${services.log.vkey}\nauthority ${certificates[0]}\n`;
    expect((await verifyFiles(files, stamped)).notProved.join()).toContain("The longest wait was 3 days");
    expect(flawsOf(await verifyFiles(files, `${stamped}within 1h`))).toContain("3 days after its date");

    const backDate = (events) => {
      for (const event of events.slice(-2)) event.time = threeDaysAgo;
    };
    const [signer] = services.keys.signers;
    const [firstReceipt] = String(files["anchors.jsonl"]).split("\n");
    const doctored = retold({ ...files, "anchors.jsonl": Buffer.from(`${firstReceipt}\n`) }, signer, backDate);
    expect(flawsOf(await verifyFiles(doctored, stamped))).toContain("it is back-dated");
  });
});
