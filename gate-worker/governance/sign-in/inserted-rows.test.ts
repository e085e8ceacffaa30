import { hash } from "node:crypto";
import { afterEach, describe, expect, test } from "vitest";
import { asInsider, DATABASES } from "../../../db/database.testing.ts";
import { canonicalJson } from "../../../ledger/format/canonical-json.ts";
import { merkleRoot } from "../../../ledger/format/merkle.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import { verifyLog } from "../../../ledger/verify.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { expandGrants } from "../people/grants.ts";
import { newKey, newPerson } from "../people/people.testing.ts";
import { browserOf } from "./browser.testing.ts";
import { loadLogins } from "./login.ts";

const SECRET = "flk_made-up";

/** Well-formed governance events, in the console's name, which the rules would permit. */
const forgeries = (services, person) => [
  ["grant.given", { person, access: expandGrants({ roles: ["admin"] })[0] }],
  ["signing-key.enrolled", newKey(services, person).enrolment],
  [
    "key.created",
    { key: `k_${"a".repeat(22)}`, name: "a".repeat(43), secret: hash("sha256", SECRET), rights: ["audit"] },
  ],
];

async function insertEvent(sql, [type, body]) {
  const [last] = await sql`select * from events order by index desc limit 1`;
  const before = JSON.parse(last.leaf);
  const [index, seq, prev] = [before.index + 1, before.seq + 1, last.hash.toString("hex")];
  const leaf = canonicalJson({ ...before, type, body, actor: "console", index, seq, prev });
  const leafHash = hash("sha256", `\0${leaf}`, "buffer");
  await sql`insert into events (index, seq, stream, hash, seal, leaf)
    values (${index}, ${seq}, ${last.stream}, ${leafHash}, ${last.seal}, ${leaf})`;
}

async function moveHead(sql) {
  const hashes = (await sql`select hash from events order by index`).map((row) => row.hash);
  await sql`update head set size = ${hashes.length}, root = ${Buffer.from(merkleRoot(nodeSha256, hashes, 0, hashes.length))}`;
}

describe.each(DATABASES)("a role, a signing key and an API key inserted with SQL, on $name", (kind) => {
  let deployment;
  afterEach(() => deployment.destroy());

  test("grant nothing, running or restarted, even with the head moved over them; and verify names the first", async () => {
    deployment = await testDeployment(kind);
    const { services } = deployment;
    const { person } = await newPerson(services);
    const browser = browserOf(deployment).keep(await (await loadLogins(services)).start(person, "invite"));
    const { size } = services.log.head;

    async function expectNothingGranted() {
      await expect(browser.viewer()).rejects.toMatchObject({ code: "tampered" });
      const tile = await browser.send("/log/tile/0/000.p/1", undefined, { authorization: `Bearer ${SECRET}` });
      expect([401, 503]).toContain(tile.status);
      await expect(services.gate.record(() => undefined)).rejects.toMatchObject({ code: "tampered" });
      const { grants, signingKeys, keys } = services.gate.governance;
      expect([grants.size, signingKeys.size, keys.size]).toEqual([1, 0, 0]);
      expect(await verifyLog(services)).toMatchObject({ ok: false, index: size });
    }

    for (const forgery of forgeries(services, person))
      await asInsider(services.database, (sql) => insertEvent(sql, forgery));
    await expectNothingGranted();
    await asInsider(services.database, moveHead);
    await expectNothingGranted();
    await expect(deployment.restart()).rejects.toMatchObject({ code: "tampered" });
  });
});
