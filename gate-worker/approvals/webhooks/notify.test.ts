import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { DATABASES } from "../../../db/database.testing.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { openServices } from "../../core/open-services.ts";
import { OTHER_IBAN } from "../../core/services.testing.ts";
import { testTreasury } from "../treasury.testing.ts";
import { RETRY_SECONDS } from "./deliver.ts";
import { removeEndpoint, setEndpoint } from "./endpoint.ts";
import { notify } from "./notify.ts";
import { sendTestNotice, webhookOverview } from "./overview.ts";

const HOUR = 3_600_000;

describe.each(DATABASES)("webhooks on $name", (kind) => {
  let treasury, deployment, url, secret, received, status;
  const receiver = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(status, { location: "/elsewhere" }).end();
  });

  beforeAll(async () => {
    treasury = await testTreasury(kind);
    ({ deployment } = treasury);
    deployment.clock.now = Date.now() + 1000;
    await once(receiver.listen(0, "127.0.0.1"), "listening");
    url = `http://127.0.0.1:${receiver.address().port}/secret-path`;
  });
  beforeEach(async () => {
    [received, status] = [[], 204];
    await removeEndpoint(deployment.services, CONSOLE);
    secret = await setEndpoint(deployment.services, CONSOLE, { url, format: "standard" });
  });
  afterAll(async () => {
    receiver.close();
    await deployment.destroy();
  });

  /** What arrives when this much time has passed. */
  async function after(milliseconds) {
    const before = received.length;
    deployment.clock.now += milliseconds;
    await notify(deployment.services);
    return received.slice(before).map(({ body }) => JSON.parse(body));
  }
  const typesOf = (messages) => messages.map(({ type }) => type).sort();
  const latest = async () => (await webhookOverview(deployment.services, CONSOLE)).latest;

  test("announce a request once, signed, with a link and no content", async () => {
    const { id } = await treasury.request();
    expect(await after(0)).toMatchObject([
      {
        type: "request.opened",
        data: { request: id, groups: ["treasury"], url: `http://localhost:4000/approvals/${id}` },
      },
    ]);
    expect(await after(60_000)).toEqual([]);

    const [{ headers, body }] = received;
    const mac = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"));
    mac.update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`);
    expect(headers["webhook-signature"]).toBe(`v1,${mac.digest("base64")}`);
    for (const content of [OTHER_IBAN, "120.00", "Invoice", "ada"]) expect(body).not.toContain(content);
  });

  test("remind before expiry, only of what is still open", async () => {
    const [open, rejected] = [await treasury.request(), await treasury.request()];
    await open.sign(treasury.bea);
    await rejected.sign(treasury.bea, "reject");
    expect(typesOf(await after(3 * HOUR - 1))).toEqual(["request.opened", "request.opened", "request.rejected"]);
    expect(await after(1)).toMatchObject([{ type: "request.expiring", data: { request: open.id } }]);
  });

  test("retry with growing pauses under one id, over a restart", async () => {
    status = 503;
    await treasury.request();
    await deployment.restart();
    expect(
      [await after(0), await after(4999), await after(1), await after(29_999)].map(({ length }) => length),
    ).toEqual([1, 0, 1, 0]);
    expect(await latest()).toMatchObject([{ state: "waiting", attempts: 2, problem: "It answered 503." }]);
    status = 200;
    await deployment.restart();
    expect(await after(1)).toHaveLength(1);
    expect(new Set(received.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
    expect(await latest()).toMatchObject([{ state: "delivered", problem: null }]);
  });

  test("follow no redirect, and give up in the end", async () => {
    status = 307;
    await (await treasury.request()).sign(treasury.bea, "reject");
    for (const seconds of [0, ...RETRY_SECONDS, 86_400]) await after(seconds * 1000);
    expect(received.map(({ path }) => path)).toEqual(Array(2 * (RETRY_SECONDS.length + 1)).fill("/secret-path"));
    const failed = { state: "failed", problem: "It answered 307, and redirects are not followed." };
    expect(await latest()).toMatchObject([failed, failed]);
  });

  test("are sent by one of two instances", async () => {
    const { place, services } = deployment;
    for (let count = 0; count < 10; count++) await treasury.request();
    const other = await openServices({ ...place, publicUrl: services.publicUrl, clock: services.clock });
    await Promise.all([notify(services), notify(other), notify(services)]).finally(() => other.log.close());
    const ids = received.map(({ headers }) => headers["webhook-id"]);
    expect([ids.length, new Set(ids).size]).toEqual([10, 10]);
  });

  test("say nothing of the time without an endpoint, nor of a row that the ledger does not bear out", async () => {
    const { services } = deployment;
    await removeEndpoint(services, CONSOLE);
    await treasury.request();
    expect(await after(0)).toEqual([]);
    await setEndpoint(services, CONSOLE, { url, format: "standard" });
    await services.database.sql`insert into webhook_deliveries (event, type, state, due)
      values (${services.log.head.size - 1}, 'request.approved', 'waiting', 0), (999999, 'request.opened', 'waiting', 0)`;
    expect(await after(0)).toEqual([]);
  });

  test("can be written for Slack", async () => {
    await setEndpoint(deployment.services, CONSOLE, { url, format: "slack" });
    const { id } = await treasury.request();
    const [{ text }] = await after(0);
    expect(text).toMatch(/^payables wants to call sepa_pay, and needs 2 of treasury to sign by [\d :-]+ UTC\. </);
    expect(text).toContain(`<http://localhost:4000/approvals/${id}|`);
  });

  test("are an admin's to set, see and test, and keep their address and secret out of the leaves", async () => {
    const { services } = deployment;
    const { person } = treasury.bea;
    await expect(setEndpoint(services, person, { url, format: "slack" })).rejects.toThrow("admin");
    for (const act of [removeEndpoint, webhookOverview, sendTestNotice]) {
      await expect(async () => act(services, person)).rejects.toThrow("admin");
    }
    await sendTestNotice(services, CONSOLE);
    expect(received).toHaveLength(1);
    const shown = JSON.stringify([await deployment.events(), await webhookOverview(services, CONSOLE)]);
    for (const hidden of [secret, "secret-path"]) expect(shown).not.toContain(hidden);
  });

  test("refuse an address that is not fit, by name", async () => {
    const set = (address) => setEndpoint(deployment.services, CONSOLE, { url: address, format: "standard" });
    await expect(set("hooks")).rejects.toThrow("whole URL");
    await expect(set(url.replace("http", "ftp"))).rejects.toThrow("https://");
    await expect(set(url.replace("//", "//user:password@"))).rejects.toThrow("password");
  });
});
