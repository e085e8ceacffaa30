import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { DATABASES, withoutTriggers } from "../db/database.testing.ts";
import { openDatabase } from "../db/open.ts";
import { payables } from "../gate-worker/compliance/packs/story.testing.ts";
import { testDeployment } from "../gate-worker/core/services.testing.ts";
import { openCheckpoint } from "../ledger/format/checkpoint.ts";
import { decodeEntryBundle } from "../ledger/format/entry-bundle.ts";
import { leafHash, merkleRoot } from "../ledger/format/merkle.ts";
import { parseVkey } from "../ledger/format/vkey.ts";
import { nodeSha256 } from "../ledger/node-sha256.ts";
import { flowledger, startServer } from "./cli.testing.ts";

const REHASH = "update events set hash = sha256('\\x00'::bytea || convert_to(leaf, 'UTF8'))";
const PUT_BACK = "delete from events; insert into events select * from intact";

// On a Postgres server where there is one, as someone with SQL access would find it.
describe("flowledger verify on the live log", () => {
  let place;
  let size;
  let verdict;

  async function tamper(statements) {
    const database = await openDatabase(place);
    await withoutTriggers(database, statements).finally(() => database.close());
  }

  beforeAll(async () => {
    const deployment = await testDeployment(DATABASES.at(-1));
    await (await payables(deployment)).payApproved();
    const events = await deployment.events();
    size = events.length;
    verdict = events.find(({ type }) => type === "call.decided").index;
    await deployment.services.log.close();
    await deployment.place.database.close();
    ({ place } = deployment);
    await tamper("create table intact as select * from events");
  });
  afterAll(() => place.destroy());

  it("passes an intact log, whose tiles hash to its checkpoint, and refuses a folder with no log", async () => {
    const { status, stdout } = await flowledger(place, ["verify", "--json"]);
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { ok: true, size }]);
    const mistyped = { folder: join(place.folder, "mistyped") };
    for (const args of [["verify"], ["keyset", "rotate"], ["erase", "--subject", "Carmen Kovač"]]) {
      expect(await flowledger(mistyped, args)).toMatchObject({ status: 2, stderr: expect.stringContaining("no log") });
    }
    expect(existsSync(mistyped.folder)).toBe(false);

    const out = join(place.folder, "tiles");
    expect((await flowledger(place, ["export", "tiles", "--out", out])).status).toBe(0);
    const read = (path) => readFileSync(join(out, path));
    const { root } = openCheckpoint(String(read("checkpoint")), [parseVkey(nodeSha256, String(read("log.vkey")))]);
    const hashes = decodeEntryBundle(read(`tile/entries/000.p/${size}`)).map((leaf) => leafHash(nodeSha256, leaf));
    expect(Buffer.concat(hashes)).toEqual(read(`tile/0/000.p/${size}`));
    expect(Buffer.from(merkleRoot(nodeSha256, hashes))).toEqual(Buffer.from(root));
  });

  it.each([
    [
      "edited",
      () => [
        verdict,
        `update events set leaf = replace(leaf, '"block"}', '"allow"}') where index = ${verdict}; ${REHASH}`,
      ],
    ],
    ["removed", () => [verdict, `delete from events where index = ${verdict}`]],
    [
      "reordered",
      () => [
        5,
        "update events set index = -index where index in (5, 9); update events set index = 14 + index where index < 0",
      ],
    ],
    [
      "appended",
      () => [size, `insert into events select ${size}, 99, stream, hash, seal, leaf from events where index = 3`],
    ],
    ["removed from the tail", () => [size - 3, `delete from events where index >= ${size - 3}`]],
  ])("exits 1 and names the index of an event that was %s", async (_, attack) => {
    const [index, statements] = attack();
    await tamper(`${PUT_BACK}; ${statements}`);
    const { status, stdout } = await flowledger(place, ["verify"]);
    expect([status, stdout]).toEqual([1, expect.stringMatching(new RegExp(`^Failed.*vents? (from )?${index}\\b`))]);
  });

  it("does so on a database that the server refuses to open", async () => {
    await tamper(`${PUT_BACK}; delete from events where index >= ${size - 3}; update head set size = ${size - 3}`);
    await expect(startServer(place)).rejects.toThrow("exited with 1");
    const { status, stdout } = await flowledger(place, ["verify", "--json"]);
    expect([status, JSON.parse(stdout)]).toMatchObject([1, { ok: false, index: size - 3 }]);
  });
});
