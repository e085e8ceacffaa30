import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { testDeployment } from "../gate-worker/core/services.testing.ts";
import { startServer } from "./cli.testing.ts";

const [CLIENTS, CALLS_AT_ONCE, EUROS] = [64, 8, 7];
/** Enough payments that the tallies are saved, and read back after a kill, on the way to the cap. */
const FITTING = 2500;
const POLICY = `tool pay(invoice: Text, amount: Amount) up to secret
allow any -> pay.*
limit sum of pay.amount to ${FITTING * EUROS + EUROS - 1}.00 EUR per 24h
once pay by invoice`;

test.skipIf(withoutPostgres)(
  "64 clients on two instances race for a cap, through kills, and never pass it",
  { timeout: 400_000 },
  async () => {
    const deployment = await testDeployment(POSTGRES);
    await deployment.system("payables", { policy: POLICY });
    const { secret } = await deployment.client("gate:payables");
    await deployment.services.log.close();
    const places = [0, 1].map(() => {
      const { folder, url } = deployment.place;
      const place = { folder: mkdtempSync(join(folder, "instance-")), url };
      cpSync(join(folder, "keys"), join(place.folder, "keys"), { recursive: true });
      return place;
    });
    const start = (place) => startServer(place, { args: ["--port", "0", "--public-url", "http://localhost:4000"] });
    const instances = await Promise.all(places.map(start));
    let isOver = false;
    onTestFinished(async () => {
      isOver = true;
      await Promise.all(instances.map((instance) => instance.stop("SIGKILL")));
      await deployment.destroy();
    });

    let interrupted = 0;
    /** As the SDK does: the same request again, under the same key, until one of the instances answers. */
    async function post(client, path, body) {
      const headers = { authorization: `Bearer ${secret}`, "idempotency-key": randomUUID() };
      for (let attempt = client; !isOver; attempt++) {
        const reply = await fetch(`${instances[attempt % 2].url}/v1${path}`, {
          method: "POST",
          headers,
          body: JSON.stringify(body),
        })
          .then(async (response) => ({ status: response.status, body: await response.json() }))
          .catch(() => undefined);
        if (reply && reply.status < 300) return reply.body;
        expect(reply?.status ?? 503).toBe(503);
        interrupted++;
        await setTimeout(50);
      }
    }

    const allowed = [];
    /** Each invoice is tried by two clients, which begin on different instances. */
    async function race(client) {
      const { run } = await post(client, "/runs", {});
      for (let serial = 0; ; serial += CALLS_AT_ONCE) {
        const invoices = Array.from({ length: CALLS_AT_ONCE }, (_, at) => `${client >> 1}:${serial + at}`);
        const calls = invoices.map((invoice) => ({ tool: "pay", arguments: { invoice, amount: `${EUROS}.00 EUR` } }));
        const { decisions } = await post(client, `/runs/${run}/calls`, { calls });
        allowed.push(...invoices.filter((_, at) => decisions[at].proceed));
        if (decisions.some(({ block }) => block?.check === "limit") || allowed.length > FITTING) return;
      }
    }

    async function kill() {
      for (const [which, share] of [0.3, 0.9].entries()) {
        while (allowed.length < FITTING * share && !isOver) await setTimeout(5);
        await instances[which].stop("SIGKILL");
        instances[which] = await start(places[which]);
      }
    }

    await Promise.all([kill(), ...Array.from({ length: CLIENTS }, (_, client) => race(client))]);
    expect(interrupted).toBeGreaterThan(0);
    expect([allowed.length, new Set(allowed).size]).toEqual([FITTING, FITTING]);

    // The instance that was killed last starts from the saved tallies.
    expect(await deployment.place.database.sql`select from tally_root where page is not null`).toHaveLength(1);
    const { run } = await post(1, "/runs", {});
    const calls = [EUROS, EUROS - 1].map((euros) => ({
      tool: "pay",
      arguments: { invoice: `last ${euros}`, amount: `${euros} EUR` },
    }));
    const { decisions } = await post(1, `/runs/${run}/calls`, { calls });
    expect(decisions.map(({ verdict }) => verdict)).toEqual(["block", "allow"]);

    await deployment.reopen();
    const recorded = (await deployment.events()).filter(
      ({ type, body }) => type === "call.decided" && body.verdict === "allow",
    );
    expect(recorded).toHaveLength(FITTING + 1);
  },
);
