import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DATABASES, withoutTriggers } from "../../db/database.testing.ts";
import { createApp } from "../core/api/app.ts";
import { openServices } from "../core/open-services.ts";
import { FEATURES } from "../server/features.ts";
import { signAs } from "./software-signer.ts";
import { testTreasury } from "./treasury.testing.ts";

describe.each(DATABASES)("on $name", (kind) => {
  let treasury;
  /** A Postgres server is shared by two instances; the embedded database has only ever one. */
  let instances;
  beforeAll(async () => {
    treasury = await testTreasury(kind);
    const { place, services } = treasury.deployment;
    instances = [services, place.url ? await openServices({ ...place, publicUrl: services.publicUrl }) : services];
  });
  afterAll(async () => {
    if (instances[1] !== instances[0]) await instances[1].log.close();
    await treasury.deployment.destroy();
  });

  const resume = async (instance, id) => {
    const headers = { authorization: `Bearer ${treasury.agent.secret}`, "content-type": "application/json" };
    const reply = await createApp(instance, FEATURES).request(`/v1/requests/${id}/resume`, {
      method: "POST",
      headers,
      body: "{}",
    });
    return (await reply.json()).verdict;
  };

  async function approved() {
    const request = await treasury.request();
    await request.sign(treasury.bea);
    await request.sign(treasury.cem);
    return request;
  }

  test("of calls that race for one approval, one wins and each loser is recorded", async () => {
    const { id } = await approved();
    const verdicts = await Promise.all(Array.from({ length: 8 }, (_, turn) => resume(instances[turn % 2], id)));
    expect(verdicts.sort()).toEqual(["allow", ...Array(7).fill("block")]);

    await instances[0].log.refresh();
    const events = await treasury.deployment.events();
    expect(events.filter(({ body }) => body.resumes === id && body.block?.status === "used")).toHaveLength(7);
    expect(events.filter(({ body }) => body.channel?.request === id)).toHaveLength(1);
  });

  test("a revocation and a call that race never both succeed", async () => {
    const { id } = await approved();
    const [revocation, call] = await Promise.allSettled([
      signAs(instances[0], treasury.dov, { request: id, decision: "revoke", reason: "On second thought" }),
      resume(instances[1], id),
    ]);
    expect([
      ["fulfilled", "block"],
      ["rejected", "allow"],
    ]).toContainEqual([revocation.status, call.value]);
  });

  test("one person who signs twice at once counts once", async () => {
    const request = await treasury.request();
    const intent = { request: request.id, reason: "Checked" };
    const results = await Promise.allSettled(instances.map((instance) => signAs(instance, treasury.bea, intent)));
    expect(results.map(({ reason }) => reason?.fault).sort()).toEqual(["signed-already", undefined]);
    expect(await request.status()).toBe("open");
    expect(await treasury.divergences()).toEqual([]);
  });

  test("a grant that is edited in the table lets nobody sign", async () => {
    const { deployment } = treasury;
    const outsider = await treasury.signer("Max", { groups: ["visitors"] });
    const request = await treasury.request();
    // An instance that had yet to read the grant would meet the edit as it closes.
    await instances[1].log.refresh();
    await withoutTriggers(deployment.place.database, "update events set leaf = replace(leaf, 'visitors', 'treasury')");
    await expect(request.sign(outsider)).rejects.toMatchObject({ fault: "not-in-group" });
    await expect(deployment.restart()).rejects.toMatchObject({ name: "LedgerError" });
  });
});
