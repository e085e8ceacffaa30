import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import { USER_PRESENT } from "../../flow/signing/assertion.ts";
import { hashStatement } from "../../flow/signing/statement.ts";
import { catalogPolicy } from "../agents/catalog/catalog.ts";
import { OTHER_IBAN, SUPPLIERS } from "../core/services.testing.ts";
import { grant, revokeGrant } from "../governance/people/grants.ts";
import { enrolSigningKey, revokeSigningKey } from "../governance/people/signing-keys.ts";
import { putTree } from "../governance/tree/put-tree.ts";
import { submitSignature } from "./sign.ts";
import { softwareAuthenticator } from "./software-authenticator.ts";
import { prepareSignature } from "./software-signer.ts";
import { payment, testTreasury } from "./treasury.testing.ts";

const PAYMENTS = catalogPolicy("payments").text;
const HOUR = 3_600_000;

let treasury, deployment, services, bea, cem, dov;
beforeAll(async () => {
  treasury = await testTreasury();
  ({ deployment, bea, cem, dov } = treasury);
  ({ services } = deployment);
  deployment.clock.now = Date.now() + 1000;
});
afterAll(() => deployment.destroy());

const lastEvent = async () => (await services.log.leaves([services.log.head.size - 1]))[0].entry;
const setPolicy = (text) =>
  services.gate.record((recorder) =>
    putTree(
      recorder,
      CONSOLE,
      "payables",
      new Map([
        [POLICY_PATH, text],
        ["lists/suppliers.csv", SUPPLIERS],
      ]),
    ),
  );
const setBrowserKeys = (value) =>
  services.gate.record((recorder) => recorder.append("setting.changed", CONSOLE, { name: "browserKeys", value }));

/** A submission, over the true statement or an altered one. */
async function signed(signer, { id }, { alter = (statement) => statement, flags = undefined } = {}) {
  const { unsigned, statement } = await prepareSignature(services, signer, { request: id, reason: "Checked" });
  return { ...unsigned, assertion: signer.authenticator.assert(hashStatement(alter(statement)), flags) };
}

/** It is refused, and the refusal is all that is written. */
async function expectRefused(fault, { person }, submission) {
  const { size } = services.log.head;
  await expect(submitSignature(services, person, submission)).rejects.toMatchObject({ fault });
  expect(services.log.head.size).toBe(size + 1);
  const body = { request: submission.request, fault };
  expect(await lastEvent()).toMatchObject({ type: "signature.refused", actor: person, body });
}

async function approved(options = {}, signers = [bea, cem]) {
  const request = await treasury.request(options);
  for (const signer of signers) await request.sign(signer);
  return request;
}

async function expectBlocked(request, status) {
  expect(await request.resume()).toMatchObject({ verdict: "block", proceed: false });
  expect(await lastEvent()).toMatchObject({ type: "call.decided", body: { block: { check: "request", status } } });
}

describe("a request", () => {
  test("is paid once its quorum has signed, and the declassification names both signers", async () => {
    const request = await approved({}, [bea]);
    await expectBlocked(request, "open");
    await request.sign(cem);
    expect(await request.resume()).toMatchObject({ verdict: "allow", arguments: { iban: OTHER_IBAN } });
    expect((await lastEvent()).body).toMatchObject({
      kind: "endorse",
      argument: "iban",
      channel: { name: "signed", request: request.id, signatures: [{ signer: bea.person }, { signer: cem.person }] },
    });
  });

  test("serves once", async () => {
    const request = await approved();
    await request.resume();
    await expectBlocked(request, "used");
    const again = await request.decide(payment());
    expect(again.verdict).toBe("block");
    expect(again.request.id).not.toBe(request.id);
  });

  test("serves no other value, amount or run", async () => {
    const request = await approved();
    for (const call of [payment("NL91ABNA0417164300"), payment(OTHER_IBAN, "121.00 EUR")]) {
      const decision = await request.decide(call);
      expect(decision.verdict).toBe("block");
      expect(decision.request.id).not.toBe(request.id);
    }
    await expectBlocked(await treasury.request(), "open");
  });

  test("ends with one signed rejection, and the agent cannot ask again", async () => {
    const request = await approved({}, [bea]);
    await request.sign(cem, "reject");
    await expectBlocked(request, "rejected");
    await expectRefused("not-open", dov, await signed(dov, request));
    expect((await request.decide(payment())).request.id).toBe(request.id);
  });

  test("can be revoked before use, and not after", async () => {
    const [unused, used] = [await approved(), await approved()];
    await unused.sign(dov, "revoke");
    await expectBlocked(unused, "revoked");
    await used.resume();
    await expect(used.sign(dov, "revoke")).rejects.toMatchObject({ fault: "not-open" });
  });

  test("loses an approval whose key or grant is revoked before use, and takes another", async () => {
    const [eve, fay] = [await treasury.signer("Eve"), await treasury.signer("Fay")];
    const request = await approved({}, [eve, fay]);
    await revokeSigningKey(services, CONSOLE, eve.key);
    await expectBlocked(request, "open");
    await request.sign(bea);
    await revokeGrant(services, CONSOLE, services.gate.governance.people.get(fay.person).grants[0].given.index);
    await expectBlocked(request, "open");
    await request.sign(cem);
    await request.resume();
    expect((await lastEvent()).body.channel.signatures.map(({ signer }) => signer)).toEqual([bea.person, cem.person]);
  });

  test("wakes a long poll by the signature that completes it", async () => {
    const request = await approved({}, [bea]);
    const waiting = treasury.agent.get(`/v1/requests/${request.id}?wait=55`);
    await request.status();
    await request.sign(cem);
    expect((await waiting).body.status).toBe("approved");
  });
});

describe("a signature is refused, on the record,", () => {
  test.each([
    ["another value", { call: payment("NL91ABNA0417164300") }],
    ["another amount", { call: payment(OTHER_IBAN, "4999.00 EUR") }],
    ["the same call in another run", {}],
  ])("when it is presented for %s", async (_, other) => {
    const submission = await signed(bea, await treasury.request());
    await expectRefused("other-statement", bea, { ...submission, request: (await treasury.request(other)).id });
  });

  test("when any one part of its statement differs, the log included", async () => {
    const request = await treasury.request();
    const { statement } = await prepareSignature(services, bea, { request: request.id, reason: "Checked" });
    expect(Object.keys(statement).sort().join(" ")).toBe(
      "arguments confirmed decision expires log overrides person policy reason request signer stream system tool tree",
    );
    const ofArguments = ["commitment", "from", "to"].map((part) => (true_) => ({
      ...true_,
      arguments: true_.arguments.with(1, { ...true_.arguments[1], [part]: "other" }),
    }));
    const ofParts = Object.keys(statement).map((part) => (true_) => ({ ...true_, [part]: "other" }));
    for (const alter of [...ofParts, ...ofArguments]) {
      await expectRefused("other-statement", bea, await signed(bea, request, { alter }));
    }
  });

  test("when it comes with another reason or decision, or from another person", async () => {
    const submission = await signed(bea, await treasury.request());
    await expectRefused("other-statement", bea, { ...submission, reason: "Not checked" });
    await expectRefused("other-statement", bea, { ...submission, decision: "reject", confirmed: [] });
    await expectRefused("unknown-key", cem, submission);
    await expectRefused("other-statement", cem, { ...submission, key: cem.key });
  });

  test("when it is reused, or one person signs twice, with whichever key", async () => {
    const gus = await treasury.signer("Gus");
    const second = { person: gus.person, authenticator: softwareAuthenticator(services.publicUrl) };
    await enrolSigningKey(services, CONSOLE, { person: gus.person, ...second.authenticator.enrolment });
    const request = await treasury.request();
    const submission = await signed(gus, request);
    await submitSignature(services, gus.person, submission);
    await expectRefused("signed-already", gus, submission);
    await expectRefused("signed-already", gus, await signed(second, request));
    await expectRefused("reused", cem, { ...submission, key: cem.key });
    expect(await request.status()).toBe("open");
  });

  test("when the run acts for the signer, or the requester's key presents it", async () => {
    const request = await treasury.request({ person: "BEA@example.com" });
    await expectRefused("own-request", bea, await signed(bea, request));
    await expectRefused("own-request", { person: treasury.agent.id }, await signed(cem, request));
  });

  test("from outside the group, and from its member for another system", async () => {
    await deployment.system("payroll");
    const request = await treasury.request();
    const admin = await treasury.signer("Hal", { groups: ["legal"], roles: ["admin", "operator"] });
    const elsewhere = await treasury.signer("Ida", { systems: ["payroll"] });
    for (const signer of [admin, elsewhere]) await expectRefused("not-in-group", signer, await signed(signer, request));
  });

  test("with a revoked key, or by a key that was never enrolled", async () => {
    const [jon, request] = [await treasury.signer("Jon"), await treasury.request()];
    const submission = await signed(jon, request);
    await revokeSigningKey(services, jon.person, jon.key);
    await expectRefused("revoked-key", jon, submission);
    const { assert } = softwareAuthenticator(services.publicUrl);
    await expectRefused(
      "bad-signature",
      bea,
      await signed({ ...bea, authenticator: { ...bea.authenticator, assert } }, request),
    );
  });

  test("without user verification, or without a confirmation", async () => {
    const request = await treasury.request();
    await expectRefused("no-user-verification", bea, await signed(bea, request, { flags: USER_PRESENT }));
    const unticked = await signed(bea, request, { alter: (statement) => ({ ...statement, confirmed: [] }) });
    await expectRefused("unconfirmed", bea, { ...unticked, confirmed: [] });
  });

  test("once the run has closed", async () => {
    const request = await treasury.request();
    const submission = await signed(bea, request);
    await treasury.agent.post(`${request.path}/close`);
    await expectRefused("not-open", bea, submission);
  });

  test("once the request has expired, and an approval expires with it", async () => {
    const [open, ready] = [await treasury.request(), await approved()];
    deployment.clock.now += 4 * HOUR - 1;
    await open.sign(cem);
    deployment.clock.now += 1;
    await expectRefused("expired", bea, await signed(bea, open));
    await expectBlocked(ready, "expired");
  });
});

describe("under another policy", () => {
  afterEach(() => setPolicy(PAYMENTS));

  test("an earlier request takes no signature, and its approval is void even when the change is undone", async () => {
    const [open, ready] = [await treasury.request(), await approved()];
    const submission = await signed(bea, open);
    await setPolicy(PAYMENTS.replace("5000.00", "4000.00"));
    await expectRefused("superseded", bea, submission);
    await setPolicy(PAYMENTS);
    await expectBlocked(ready, "superseded");
  });

  test("a browser key signs only while the setting is on and the rule takes it, and is marked", async () => {
    await setBrowserKeys(true);
    const kim = {
      person: (await treasury.signer("Kim")).person,
      authenticator: softwareAuthenticator(services.publicUrl),
    };
    await enrolSigningKey(services, CONSOLE, { person: kim.person, ...kim.authenticator.enrolment, kind: "browser" });
    await (await approved({}, [kim, bea])).resume();
    expect((await lastEvent()).body.channel.signatures.map(({ browserKey }) => browserKey)).toEqual([true, undefined]);

    const ready = await approved({}, [kim, bea]);
    await setBrowserKeys(false);
    await expectBlocked(ready, "open");
    await expectRefused("browser-key", kim, await signed(kim, ready));

    await setBrowserKeys(true);
    await setPolicy(PAYMENTS.replace("2 of treasury within 4h", "$& passkey only"));
    await expectRefused("browser-key", kim, await signed(kim, await treasury.request()));
  });

  test("joining a second group does not lend it a signature that lacks its confirmation", async () => {
    await setPolicy(`${PAYMENTS}\napprove sepa_pay.iban by 1 of sanctions within 4h confirm "I screened the payee"`);
    const lea = await treasury.signer("Lea");
    const request = await approved({}, [lea, bea]);
    await grant(services, CONSOLE, lea.person, { groups: ["sanctions"] });
    await expectBlocked(request, "open");
    await request.sign(lea);
    expect((await request.resume()).verdict).toBe("allow");
  });
});

test.each([
  ["no reason", { reason: " \u200B\u3164 " }, "A reason is required"],
  ["a reason past the limit", { reason: "x".repeat(2001) }, "at most 2000"],
  ["a short salt", { salt: "AAAA" }, "salt"],
  ["a status of its own", { status: "approved" }, "status"],
  ["a request that is none", { request: 0 }, "no such request"],
])("a submission with %s is refused by name", async (_, change, message) => {
  const submission = { ...(await signed(bea, await treasury.request())), ...change };
  await expect(submitSignature(services, bea.person, submission)).rejects.toThrow(message);
});

test("all of this replays offline after every key is revoked and all content erased, and a forgery does not", async () => {
  const events = await deployment.events();
  expect(JSON.stringify(events)).not.toContain("Called them back");
  for (const [key, { revoked }] of services.gate.governance.signingKeys) {
    if (!revoked) await revokeSigningKey(services, CONSOLE, key);
  }
  const refs = events.flatMap((event) => listCommitments(event).map((commitment) => ({ at: event.index, commitment })));
  await services.gate.record((recorder) => {
    recorder.erase(refs);
    recorder.append("note.added", CONSOLE, { event: 0, note: recorder.commit("Erased") });
  });
  expect((await services.log.content(refs)).size).toBe(0);
  expect(await treasury.divergences()).toEqual([]);

  const [first, second] = events.filter(({ type }) => type === "request.signed");
  const forged = { ...first, body: { ...first.body, assertion: second.body.assertion } };
  expect(await treasury.divergences((event) => (event.index === first.index ? forged : event))).toEqual([
    { index: first.index, detail: "The rules refuse it. The signature was made for something else." },
  ]);
});
