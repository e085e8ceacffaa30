import { describe, expect, onTestFinished, test } from "vitest";
import { DATABASES, POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { flowledger, startServer } from "./cli.testing.ts";

const READ = { calls: [{ tool: "read_invoice", arguments: { path: "7.pdf" } }] };

async function deploy(kind) {
  const place = await kind.place();
  const deployment = { place, server: await startServer(place) };
  onTestFinished(async () => {
    await deployment.server.stop("SIGKILL");
    await place.destroy();
  });
  await flowledger(place, ["system", "create", "payables", "--policy", "payments", "--mode", "enforce"]);
  const rights = ["--right", "gate:payables", "--right", "attest:user.prompt"];
  const key = (await flowledger(place, ["key", "create", "agent", ...rights])).stdout.trim();

  const post = async (path, body = {}, headers = {}) => {
    const request = {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, ...headers },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${deployment.server.url}/v1${path}`, request);
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  const openRun = async () => {
    const path = `/runs/${(await post("/runs", { context: "complete" })).body.run}`;
    await post(`${path}/sources`, { source: "user.prompt", content: "Pay invoice 7" });
    return path;
  };
  return Object.assign(deployment, { post, openRun });
}

describe.each(DATABASES)("on $name", (kind) => {
  test("after kill -9 under load, every acknowledged decision is there", async () => {
    const deployment = await deploy(kind);
    const { place, post, openRun } = deployment;
    const acknowledged = [];
    const client = async (name) => {
      const run = await openRun();
      for (let n = 0; n < 500; n++) {
        const headers = { "idempotency-key": `${name}-${n}` };
        const reply = await post(`${run}/calls`, READ, headers).catch(() => undefined);
        if (!reply) return;
        acknowledged.push({ run, headers, call: reply.body.decisions[0].call });
        if (acknowledged.length === 150) void deployment.server.stop("SIGKILL");
      }
    };
    await Promise.all(Array.from({ length: 16 }, (_, name) => client(name)));
    expect(acknowledged.length).toBeGreaterThanOrEqual(150);
    expect(acknowledged.length).toBeLessThan(16 * 500);

    // A repeat is rebuilt from the first attempt's events, so a lost decision would come back under another index.
    deployment.server = await startServer(place);
    const repeats = await Promise.all(acknowledged.map(({ run, headers }) => post(`${run}/calls`, READ, headers)));
    expect(repeats.map(({ body }) => body.decisions[0].call)).toEqual(acknowledged.map(({ call }) => call));
    expect(await flowledger(place, ["verify"])).toMatchObject({ status: 0 });
    expect(JSON.parse((await flowledger(place, ["replay", "--json"])).stdout).divergences).toBe(0);
  });
});

test.skipIf(withoutPostgres)(
  "with the database down every call is blocked, and the gate comes back with it",
  async () => {
    const { place, server, post, openRun } = await deploy(POSTGRES);
    const run = await openRun();
    await place.server.stop();

    for (const reply of await Promise.all(Array.from({ length: 8 }, () => post(`${run}/calls`, READ)))) {
      expect(reply).toMatchObject({ status: 503, body: { code: "unavailable" } });
      expect(reply.headers.get("retry-after")).toBe("1");
    }
    expect((await fetch(`${server.url}/readyz`)).status).toBe(503);
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);

    await place.server.start();
    await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status, { timeout: 60_000 }).toBe(200);
    const [decision] = (await post(`${run}/calls`, READ)).body.decisions;
    // Nothing of the calls that failed is left in the context.
    expect(decision).toMatchObject({ verdict: "allow", labels: { path: "trusted internal" } });
  },
);
