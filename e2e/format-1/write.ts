import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, createWriteStream, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { serve } from "@hono/node-server";
import { LENA, personId } from "../../cli/demo/cast.ts";
import { DemoClock } from "../../cli/demo/clock.ts";
import { FJORDLYS, honestInvoice } from "../../cli/demo/invoices.ts";
import { PAYABLES } from "../../cli/demo/payables-agent.ts";
import { sign } from "../../cli/demo/stage.ts";
import { POSTGRES } from "../../db/database.testing.ts";
import { grantServerRights } from "../../db/grants.ts";
import { openDatabase } from "../../db/open.ts";
import { POSTGRES_BIN } from "../../db/postgres.testing.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { buildProof } from "../../gate-worker/compliance/packs/event-proof.ts";
import { preparePack } from "../../gate-worker/compliance/packs/export-pack.ts";
import { makeReport } from "../../gate-worker/compliance/reports/make-report.ts";
import { downloadReport, orderReport } from "../../gate-worker/compliance/reports/orders.ts";
import { createApp } from "../../gate-worker/core/api/app.ts";
import { openServices } from "../../gate-worker/core/open-services.ts";
import { createKey } from "../../gate-worker/governance/keys.ts";
import { setMode } from "../../gate-worker/governance/systems.ts";
import { addAnchor, removeAnchor } from "../../gate-worker/integrity/anchoring/configure.ts";
import { openAnchorer } from "../../gate-worker/integrity/anchoring/open-anchorer.ts";
import { rotateLogKey } from "../../gate-worker/integrity/anchoring/rotate.ts";
import { statedTrust } from "../../gate-worker/integrity/anchoring/stated-trust.ts";
import { FEATURES } from "../../gate-worker/server/features.ts";
import { HEARTBEAT_SECONDS, startHeartbeat } from "../../gate-worker/server/heartbeat.ts";
import { recover } from "../../gate-worker/server/recovery/recover.ts";
import { reviewRecovery } from "../../gate-worker/server/recovery/review.ts";
import { catchUp } from "../../gate-worker/worker/catch-up.ts";
import { replayAll } from "../../gate-worker/worker/full-replay.ts";
import { startAuthority } from "../../ledger/anchors/authority.testing.ts";
import { startRekor } from "../../ledger/anchors/rekor.testing.ts";
import { formatTrust } from "../../ledger/format/trust-file.ts";
import { startWitness } from "../../ledger/witness/witness.testing.ts";
import { connect } from "../../sdk/index.ts";
import { contentOf, digestOf, eventsOf, newest, stored } from "./read.ts";
import { audit, BOTH_SIGN, departures, governedChange, longAgo, payments } from "./story.ts";

const KEYS_NOTE = "FOR TESTS ONLY. These keys are public. They belong to a fictional log, and protect nothing.\n";

/** Has the product write a log, its evidence and what is known of them into `stored/`. Returns the log's events. */
export async function writeFormat1() {
  const ends = [];
  const started = (part) => ends.push(part.close) && part;
  const place = await POSTGRES.create();
  ends.push(place.destroy);
  try {
    // Under a server's own role, so that every part of the story is known to need no other right.
    await place.server.query("create role server login");
    await grantServerRights(place.database.sql, "server");
    const database = started(await openDatabase({ ...place, url: place.url.replace(/\/\/\w+@/, "//server@") }));
    const clock = new DemoClock(220);
    const options = { ...place, database, publicUrl: "http://localhost:4400", clock: clock.now, isDemo: true };
    const stage = { services: await openServices(options), clock, url: "" };
    ends.push(() => stage.services.log.close());
    let app = createApp(stage.services, FEATURES);
    const server = serve({ fetch: (request, env) => app.fetch(request, env), port: 0, hostname: "127.0.0.1" });
    ends.push(() => server.close());
    await once(server, "listening");
    stage.url = `http://127.0.0.1:${server.address().port}`;

    const agent = await longAgo(stage);
    const services = await succeed(stage.services, options);
    [stage.services, app] = [services, createApp(services, FEATURES)];
    await setMode(services, CONSOLE, { system: PAYABLES, mode: "enforce", reason: "The recovery is reviewed." });
    clock.goTo(1, 9);
    const stopHeartbeat = await startHeartbeat(services);
    const call = await payments(stage, agent);
    await governedChange(stage, call);
    await audit(stage, call);
    await departures(stage);
    clock.returnToPresent();
    const beat = {
      instance: (await newest(services, "server.started")).body.instance,
      heartbeatSeconds: HEARTBEAT_SECONDS,
    };
    await services.gate.record((recorder) => recorder.append("server.heartbeat", CONSOLE, beat));

    mkdirSync(stored(), { recursive: true });
    await anchor(services, started);
    const report = await writeEvidence(services, call);
    const unfinished = await leaveUnfinished(stage);
    await stopHeartbeat();
    await catchUp(services);
    await writeLedger(services, place, { report, ...unfinished });
    return await eventsOf(services);
  } finally {
    for (const end of ends.reverse()) await end();
  }
}

/** A successor's name and keys are derived, so how they are derived is part of the format. */
async function succeed(before, options) {
  await before.log.close();
  const order = { successor: true, mirror: undefined, given: [], clock: before.clock };
  const { code } = await recover(before, order);
  await recover(before, { ...order, confirmed: { code, reason: "A drill." } });
  const services = await openServices(options);
  await reviewRecovery(services, CONSOLE, "Nothing was lost.");
  return services;
}

/** All three kinds, on loopback, under a key that has been rotated. */
async function anchor(services, started) {
  await rotateLogKey(services);
  const [authority, witness] = [started(await startAuthority()), started(await startWitness(services.log.vkey))];
  const { signingConfig, trustedRoot } = started(await startRekor(2, authority));
  const stamping = { kind: "rfc3161", url: authority.url, certificates: [authority.root.toString("base64")] };
  const anchors = {
    timestamps: stamping,
    auditor: { kind: "witness", vkey: witness.vkey, url: witness.url },
    rekor: { kind: "sigstore", signingConfig, trustedRoot },
    // Its answers are not under this root, so it fails.
    misconfigured: { ...stamping, certificates: [started(await startAuthority()).root.toString("base64")] },
  };
  for (const [name, service] of Object.entries(anchors)) await addAnchor(services, { name, service });
  await (await openAnchorer(services)).anchor();
  await removeAnchor(services, "misconfigured");
}

/** The report stays in the ledger, where the test downloads it. */
async function writeEvidence(services, call) {
  const anchorer = await openAnchorer(services);
  const order = await orderReport(services, CONSOLE, { system: PAYABLES });
  const made = await makeReport(services, order);
  if (!made.body.verified) throw new Error("The report does not verify.");
  await downloadReport(services, CONSOLE, order.index);
  const pack = await preparePack(services, anchorer, CONSOLE, { from: null, until: null, content: true });
  await pack.write(Writable.toWeb(createWriteStream(stored("pack.zip"))));
  writeFileSync(stored("call.tlog-proof"), await buildProof(services, anchorer, call));
  writeFileSync(
    stored("trust.txt"),
    formatTrust(await statedTrust(services.log, services.gate.governance, "in force")),
  );
  return order.index;
}

/** What a later version must be able to go on with: an open run, a request that is signed for, an idempotency key. */
async function leaveUnfinished(stage) {
  const rights = [`gate:${PAYABLES}`, "attest:user.prompt", "report"];
  const { secret: key } = await createKey(stage.services, CONSOLE, { name: "For tests only", rights });
  const client = connect({ url: stage.url, key });
  const run = await client.open({ person: LENA.email });
  const { payTo: iban, amount, text } = honestInvoice(FJORDLYS, 7, 72_000);
  await run.attest({ source: "user.attachment", content: text });
  const { request } = await run.decide({ tool: "sepa_pay", arguments: { iban, amount, reference: "Invoice 7" } });
  await sign(stage, request.id, ...BOTH_SIGN);

  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json", "idempotency-key": "once" };
  const body = JSON.stringify({ stream: "helpdesk-bot", type: "allowed", data: {} });
  const sent = { method: "POST", headers, body };
  const reply = await (await fetch(`${stage.url}/v1/events`, sent)).json();
  return { key, approved: { request: request.id, iban }, repeatable: { sent, reply } };
}

async function writeLedger(services, { folder, url }, known) {
  const { log } = services;
  const { size, root } = log.head;
  const { stateDigest, divergences } = await replayAll(services);
  if (divergences > 0) throw new Error("The log does not replay.");
  const content = await contentOf(services, size);
  const expected = {
    size,
    root,
    stateDigest,
    time: (await eventsOf(services)).at(-1).time,
    content: { values: content.length, digest: digestOf(content.join("\n")) },
    person: { email: LENA.email, id: personId(services, LENA) },
    ...known,
  };
  writeFileSync(stored("expected.json"), `${JSON.stringify(expected, null, 2)}\n`);

  await log.checkpoint();
  cpSync(folder, stored("data"), { recursive: true, filter: (path) => !path.endsWith("last-replay.json") });
  writeFileSync(stored("data/keys/README"), KEYS_NOTE);
  const flags = ["--rows-per-insert=1000", "--no-owner", "--no-privileges", url];
  const dump = execFileSync(join(POSTGRES_BIN, "pg_dump"), flags, { encoding: "utf8", maxBuffer: 2 ** 26 });
  // Without psql's own commands and the settings of a session, any driver can run it on any later Postgres.
  writeFileSync(
    stored("database.sql"),
    dump.replace(/^(\\(un)?restrict |SET \w+ = |SELECT pg_catalog\.set_config).*\n/gm, ""),
  );
}
