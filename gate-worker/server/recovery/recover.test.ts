import { cpSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { NODE } from "../../../evidence/verify/node-platform.ts";
import { verifyPack } from "../../../evidence/verify/verify-pack.ts";
import { POLICY_PATH } from "../../../flow/change/tree.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { parseCheckpoint } from "../../../ledger/format/checkpoint.ts";
import { parseNote, signNote } from "../../../ledger/format/note.ts";
import { parseVkey } from "../../../ledger/format/vkey.ts";
import { readWhole } from "../../../ledger/log.testing.ts";
import { folderFor, rememberMirror } from "../../../ledger/mirror/place.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import { checkpointIn } from "../../../ledger/saved-checkpoint.ts";
import { keysUnder } from "../../../ledger/succession.ts";
import { verifyLog } from "../../../ledger/verify.ts";
import { startWitness } from "../../../ledger/witness/witness.testing.ts";
import { catalogPolicy } from "../../agents/catalog/catalog.ts";
import { testTreasury } from "../../approvals/treasury.testing.ts";
import { loadTree } from "../../change/load.ts";
import { erase } from "../../compliance/erasure/erase.ts";
import { planErasure } from "../../compliance/erasure/plan.ts";
import { vaultText } from "../../compliance/lending.testing.ts";
import { confirmAll } from "../../compliance/packs/story.testing.ts";
import { pagesOf, reportOn } from "../../compliance/reports/report.testing.ts";
import { openServices } from "../../core/open-services.ts";
import { OTHER_IBAN, SUPPLIERS } from "../../core/services.testing.ts";
import { invite } from "../../governance/people/invite.ts";
import { stands } from "../../governance/sign-in/stands.ts";
import { loadViewer } from "../../governance/sign-in/viewer.ts";
import { createSystem, setMode } from "../../governance/systems.ts";
import { readTree, requireVersion } from "../../governance/tree/read-tree.ts";
import { addAnchor } from "../../integrity/anchoring/configure.ts";
import { openAnchorer } from "../../integrity/anchoring/open-anchorer.ts";
import { rotateLogKey } from "../../integrity/anchoring/rotate.ts";
import { statedTrust } from "../../integrity/anchoring/stated-trust.ts";
import { checkInFull } from "../../integrity/check/full-check.ts";
import { mirrorStatus } from "../../integrity/mirror/status.ts";
import { readShownContent } from "../../worker/content.ts";
import { replayAll } from "../../worker/full-replay.ts";
import { backUp, mirrorIn, mirrorNow, preview, recoverNow, whileChanged } from "./restore.testing.ts";
import { reviewRecovery } from "./review.ts";

// One deployment goes through one restore after another, so each part builds on the last.

let treasury;
let deployment;
let witness;
const services = () => deployment.services;
const governance = () => services().gate.governance;
const resume = () => setMode(services(), CONSOLE, { system: "payables", mode: "enforce", reason: "Checked" });
const anchorNow = async () => (await openAnchorer(services())).anchor();
const trustNow = () => statedTrust(services().log, governance(), "in force");
const checkpointOf = (note) => parseCheckpoint(parseNote(note).text);
const filesOf = (policy, suppliers) =>
  new Map([
    [POLICY_PATH, policy],
    ["lists/suppliers.csv", suppliers],
  ]);

async function expectSound() {
  expect(await verifyLog(services())).toMatchObject({ ok: true });
  expect(await replayAll(services())).toMatchObject({ divergences: 0 });
}

function verify({ files }, options) {
  const entries = [...files].map(([path, bytes]) => [path, { bytes: bytes.length, chunks: () => [bytes] }]);
  return verifyPack(async () => new Map(entries), {
    platform: NODE,
    fingerprints: options?.trust && confirmAll(options.trust),
    ...options,
  });
}

async function loseTail(restore) {
  await services().log.close();
  await restore();
}

beforeAll(async () => {
  treasury = await testTreasury();
  ({ deployment } = treasury);
  witness = await startWitness(services().log.vkey);
  await addAnchor(services(), { name: "auditor", service: { kind: "witness", vkey: witness.vkey, url: witness.url } });
  await rememberMirror(deployment.place.folder, mirrorIn(deployment));
});
afterAll(async () => {
  await witness.close();
  await deployment.destroy();
});

describe("with a mirror that holds all that was signed", () => {
  const policy = `${catalogPolicy("payments").text}# Reviewed.\n`;
  let before;
  let approved;
  let late;
  let newcomer;
  let backupSize;

  beforeAll(async () => {
    await treasury.request({ invoice: `Pay Greta Núñez at ${OTHER_IBAN}` });
    await checkInFull(services());
    const restore = await backUp(deployment);
    backupSize = services().log.head.size;

    const request = { target: { cause: "subject", identifiers: ["Greta Núñez"] } };
    const { digest } = await planErasure(services(), CONSOLE, request);
    await erase(services(), CONSOLE, { ...request, previewed: digest, reason: "Case 1" });
    await loadTree(services(), "payables", filesOf(policy, `${SUPPLIERS}NL91ABNA0417164300,Late,+31 20 000 0000\n`));
    newcomer = await treasury.signer("Eli");
    approved = await treasury.request();
    for (const signer of [treasury.bea, treasury.cem]) await approved.sign(signer);
    late = await deployment.client("report");
    await late.post(
      "/v1/events",
      Array.from({ length: 300 }, (_, data) => ({ stream: "s", type: "t", data })),
    );
    await invite(services(), CONSOLE, { roles: ["auditor"] });
    await anchorNow();
    await mirrorNow(deployment);
    before = { leaves: await readWhole(services().log), origin: services().log.origin, trust: await trustNow() };
    await expect(preview(deployment)).rejects.toThrow("There is nothing to recover");
    await loseTail(restore);
  });

  const expectUntouched = async () => {
    expect(await deployment.place.database.sql`select from events`).toHaveLength(backupSize);
    await expect(deployment.reopen()).rejects.toThrow("flowledger recover");
  };

  test("a preview, a wrong code and an interruption change nothing", async () => {
    const { code, doubt, recovered } = await preview(deployment);
    expect([doubt, recovered.index]).toEqual([undefined, before.leaves.length]);
    await expect(preview(deployment, { confirmed: { code: "0", reason: "x" } })).rejects.toThrow("not the code");
    const clock = () => {
      throw new Error("Cut short");
    };
    await expect(preview(deployment, { confirmed: { code, reason: "x" }, clock })).rejects.toThrow("Cut short");
    await expectUntouched();
  });

  test("a mirror that was changed, cut short or signed by another key gives nothing", async () => {
    const inMirror = (path) => join(mirrorIn(deployment), path);
    const refused = (message) => () => expect(preview(deployment)).rejects.toThrow(message);
    const bundle = inMirror(`tile/entries/001.p/${before.leaves.length - 256}`);
    const edited = (bytes) => Buffer.from(bytes.toString("latin1").replace("auditor", "admin  "), "latin1");
    await whileChanged(bundle, edited, refused("do not lead to the root that was signed"));
    await whileChanged(bundle, (bytes) => bytes.subarray(0, 1000), refused("is cut short"));
    await whileChanged(inMirror("tile/entries/000"), () => undefined, refused("tile/entries/000 is missing"));
    const { policy: digest } = before.leaves.findLast(({ entry }) => entry.type === "tree.changed").entry.body;
    await whileChanged(inMirror(`text/${digest}`), () => "allow any", refused(`text/${digest} is changed`));
    const resized = (note) => String(note).replace(/\n\d+\n/, "\n9999\n");
    await whileChanged(inMirror("checkpoint"), resized, refused("None of the log's keys signed"));
    await expectUntouched();
  });

  test("a data folder that is lost or stale cannot vouch for the mirror, until a checkpoint is given", async () => {
    const given = [{ path: "witness", note: witness.folder.latest(before.origin) }];
    const newest = [{ path: "other instance", note: readFileSync(join(mirrorIn(deployment), "checkpoint"), "utf8") }];
    await whileChanged(
      join(deployment.place.folder, "checkpoint"),
      () => undefined,
      async () => {
        await expectUntouched();
        expect((await preview(deployment)).doubt).toBe("stale-folder");
        expect((await preview(deployment, { given })).doubt).toBe("stale-folder");
        expect((await preview(deployment, { given: newest })).doubt).toBeUndefined();
      },
    );
  });

  test("the same bytes are appended again, and the log keeps its name and its witness", async () => {
    const outcome = await recoverNow(deployment);
    expect(outcome).toMatchObject({
      stopped: [{ system: "payables", mode: "enforce" }],
      runs: 2,
      requests: 1,
      invites: 1,
    });
    expect((await readWhole(services().log)).slice(0, before.leaves.length)).toEqual(before.leaves);
    expect(services().log.origin).toBe(before.origin);
    expect(await anchorNow()).toMatchObject([{ recorded: { type: "anchor.recorded" } }]);
    await expectSound();
    await expect(preview(deployment)).rejects.toThrow("There is nothing to recover");
  });

  test("what the tail erased is erased again, and nothing else", async () => {
    const text = await vaultText(deployment);
    expect(text).not.toContain("Greta");
    expect(text).toContain("Pay invoice 7");
  });

  test("the tail's content shows as lost in recovery, and a list can be loaded again", async () => {
    const attested = (await deployment.events()).filter(({ type }) => type === "call.finished");
    const itemsOf = await readShownContent(services(), attested, () => "secret");
    expect(attested.map((event) => itemsOf(event)[0].value.state)).toEqual(["erased", "lost"]);
    expect((await loadViewer(services(), newcomer.person)).name).toMatch(/^Person \S{6} \(name lost in recovery\)$/);
    const snapshot = () => readTree(services(), requireVersion(governance(), "payables"));
    expect((await snapshot()).lost).toContain("lists/suppliers.csv");
    await loadTree(services(), "payables", filesOf(policy, SUPPLIERS));
    expect(await snapshot()).toMatchObject({ erased: [], lost: [] });
    expect((await late.send("POST", "/v1/events", { stream: "s", type: "t", data: 0 })).status).toBeLessThan(300);
  });

  test("approvals are void, logins have ended, and no system runs until an admin has reviewed it", async () => {
    expect(await approved.status()).toBe("withdrawn");
    await expect(approved.resume()).rejects.toThrow("409");
    const login = { person: treasury.bea.person, via: "passkey" };
    expect(stands(governance(), { ...login, since: before.leaves.length - 1 })).toBe(false);
    expect(stands(governance(), { ...login, since: governance().index })).toBe(true);

    await expect(resume()).rejects.toThrow("until an admin has reviewed");
    const other = { name: "other", mode: "enforce", files: filesOf(policy, SUPPLIERS) };
    await expect(createSystem(services(), CONSOLE, other)).rejects.toThrow("until an admin has reviewed");
    const operator = await treasury.signer("Oda", { roles: ["operator"] });
    await expect(reviewRecovery(services(), operator.person, "Fine")).rejects.toThrow("admin role");
    await reviewRecovery(services(), (await treasury.signer("Ada2", { roles: ["admin"] })).person, "Checked");
    expect(governance().systems.get("payables").mode).toBe("stopped");
    await resume();
  });
});

describe("with a mirror that is shorter than the last checkpoint", () => {
  let before;
  let spent;
  let oldInstance;
  let restore;
  let mirrored;

  beforeAll(async () => {
    spent = await treasury.request();
    for (const signer of [treasury.bea, treasury.cem]) await spent.sign(signer);
    await anchorNow();
    restore = await backUp(deployment);
    await treasury.request();
    await mirrorNow(deployment);
    mirrored = await services().log.checkpoint();
    // It knows nothing that the recovered log will lack, so only the head's name can stop it.
    const folder = mkdtempSync(join(deployment.place.folder, "instance-"));
    cpSync(join(deployment.place.folder, "keys"), join(folder, "keys"), { recursive: true });
    oldInstance = await openServices({ ...services(), folder });

    expect((await spent.resume()).verdict).toBe("allow");
    await anchorNow();
    const { log } = services();
    before = { origin: log.origin, note: await log.checkpoint(), trust: await trustNow() };
    expect(await mirrorStatus(services())).toMatchObject({ lag: log.head.size - checkpointOf(mirrored).size });
    await loseTail(restore);
  });

  test("a successor takes over what survives, cites the last checkpoint and declares the gap", async () => {
    const { recovered, doubt, checklist } = await recoverNow(deployment);
    const { log } = services();
    const lost = checkpointOf(before.note).size - checkpointOf(mirrored).size;
    expect([doubt, recovered.index]).toEqual(["lacks-signed", checkpointOf(mirrored).size]);
    expect(recovered.body).toMatchObject({
      checkpoint: before.note,
      successor: { origin: log.origin, vkey: log.vkey, lost },
    });
    expect(log.origin).not.toBe(before.origin);
    expect(checklist.join()).toContain("Whatever was revoked in the gap is in force again");
    expect(checklist.at(-1)).toBe("For resuming: payables was in enforce mode.");
    await expectSound();
  });

  test("an instance of the old log can neither write nor sign the successor's events", async () => {
    await expect(oldInstance.log.checkpoint()).rejects.toThrow("Restart it");
    await expect(invite(oldInstance, CONSOLE, { roles: ["admin"] })).rejects.toThrow("Restart it");
    await oldInstance.log.close();
    const restarted = await openServices({ ...services(), folder: oldInstance.folder });
    expect(restarted.log.vkey).toBe(services().log.vkey);
    await restarted.log.close();
  });

  test("an approval that was spent in the gap does not come back, and keys and passkeys go on working", async () => {
    await reviewRecovery(services(), CONSOLE, "Checked");
    await resume();
    await expect(spent.resume()).rejects.toThrow("409");
    const next = await treasury.request();
    for (const signer of [treasury.bea, treasury.cem]) await next.sign(signer);
    expect((await next.resume()).verdict).toBe("allow");
    expect((await loadViewer(services(), treasury.bea.person)).name).toBe("Bea");
    expect(await treasury.divergences()).toEqual([]);
  });

  test("the successor is mirrored beside its predecessor, whose tiles stay", async () => {
    await mirrorNow(deployment);
    const { log } = services();
    expect((await checkpointIn(mirrorIn(deployment))).note).toBe(mirrored);
    expect(await checkpointIn(folderFor(mirrorIn(deployment), log.origin))).toMatchObject(log.head);
  });

  test("the report and the verifier show the gap, and trust does not pass to the successor by itself", async () => {
    expect((await anchorNow())[0].error.code).toBe("refused");
    await witness.folder.follow(parseVkey(nodeSha256, services().log.vkey));
    const report = await reportOn(deployment, { system: "payables" });
    // The full check from before the restores says nothing of these tables.
    expect(report.json.making.checked).toMatchObject({ full: null, recovered: expect.any(Number) });
    const [page] = await pagesOf(report.files.get("report.pdf"));
    expect(page).toContain("The record of this period has a gap");
    expect(page).toMatch(/A restore lost at least \d+ events between/);

    const trust = await trustNow();
    const verdict = await verify(report, { trust });
    expect(verdict).toMatchObject({ standing: "witnessed", headline: expect.stringContaining("It has a gap") });
    expect(verdict.proved.join()).not.toContain("The period is complete");
    expect(verdict.notProved.join()).toContain("Their content was lost in recovery");
    expect((await verify(report, { trust: before.trust })).flaws[0].message).toContain("Trust does not pass");
    const since = checkpointOf(before.note);
    expect((await verify(report, { trust, since })).flaws[0].message).toContain("survived a restore");
  });

  test("a backup from before the succession comes back from the successor's mirror, unless a retired key signed it", async () => {
    const { origin, vkey } = services().log;
    const retired = keysUnder(services().keys, origin).signers;
    expect(await rotateLogKey(services())).not.toBe(vkey);
    await deployment.restart();
    await mirrorNow(deployment);
    const leaves = await readWhole(services().log);
    await loseTail(restore);
    await expect(deployment.reopen()).rejects.toThrow(`has gone on as ${origin}`);

    await whileChanged(
      join(folderFor(mirrorIn(deployment), origin), "checkpoint"),
      (note) => signNote(parseNote(String(note)).text, retired),
      () => expect(preview(deployment)).rejects.toThrow("a retired key signed it"),
    );
    expect((await recoverNow(deployment)).doubt).toBeUndefined();
    expect(services().log.origin).toBe(origin);
    expect((await readWhole(services().log)).slice(0, leaves.length)).toEqual(leaves);
    await expectSound();
  });
});
