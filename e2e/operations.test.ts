import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { load } from "js-yaml";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { POSTGRES, withoutPostgres } from "../db/database.testing.ts";
import { migrate, readMigrations } from "../db/migrate.ts";
import { connect as connectDatabase, openDatabase } from "../db/open.ts";
import { connect } from "../sdk/index.ts";
import { flowledger, startServer } from "./cli.testing.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const MANUAL = read("docs/operations.md");
const block = (language) => new RegExp(`\`\`\`${language}\n([^\`]+)\`\`\``).exec(MANUAL)[1];
const names = (text, pattern) => [...new Set(text.match(pattern))].sort();

test("the manual names every environment variable", () => {
  const sources = ["cli", "db", "gate-worker", "ledger", "sdk"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((file) => /(?<!\.test|\.testing)\.ts$/.test(file))
      .map((file) => read(join(folder, file))),
  );
  const variables = names(sources.join(), /\b(FLOWLEDGER|DATABASE)_[A-Z_]*[A-Z]\b/g);
  expect(variables).toContain("DATABASE_URL");
  expect(variables.filter((name) => !MANUAL.includes(`\`${name}\``))).toEqual([]);
});

test("the compose file makes the manual's roles", () => {
  expect(load(read("compose.yaml")).configs.roles.content).toContain(block("sql"));
});

// One deployment goes through these in order, set up as the manual says.
describe.skipIf(withoutPostgres)("under the manual's roles, with mounted keys and a password file", () => {
  let place;
  let server;
  let agent;
  const urlOf = (role) => place.url.replace(/\/\/\w+@(.*)\/.*/, `//${role}@$1/flowledger`);
  const inFolder = (name) => join(place.folder, name);
  const query = (statement) => place.server.query(statement, urlOf("postgres"));
  const as = (role) => ({ url: urlOf(`flowledger_${role}`), folder: inFolder(role) });
  const envOf = (role) => ({
    DATABASE_PASSWORD_FILE: inFolder(`${role}_password`),
    FLOWLEDGER_KEYS_DIR: inFolder("keys"),
  });
  const run = (role, ...args) => flowledger(as(role), args, { env: envOf(role) });
  const done = async (...args) => {
    const { status, stdout, stderr } = await run("server", ...args);
    expect(status, stderr).toBe(0);
    return stdout.trim();
  };
  const inProcess = (role, open) => {
    vi.stubEnv("DATABASE_PASSWORD_FILE", inFolder(`${role}_password`));
    return open(as(role));
  };
  const metrics = async () => (await fetch(`${server.url}/metrics`)).text();

  beforeAll(async () => {
    place = await POSTGRES.place();
    for (const statement of block("sql").trim().split("\n")) await place.server.query(statement);
    for (const role of ["owner", "server"]) {
      await place.server.query(`alter role flowledger_${role} password 'p@ss/${role} #'`);
      writeFileSync(inFolder(`${role}_password`), `p@ss/${role} #\n`);
    }
    const [{ hba_file: rules }] = await place.server.query("show hba_file");
    writeFileSync(rules, "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    await place.server.query("select pg_reload_conf()");
    expect((await flowledger(undefined, ["keyset", "create", inFolder("keys")])).status).toBe(0);
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await server?.stop();
    await place.destroy();
  });

  test("the server's role is told what the owner must do, until migrate has granted it", async () => {
    const remedy = "flowledger migrate --grant flowledger_server";
    await expect(inProcess("server", openDatabase)).rejects.toThrow(new RegExp(`is behind: it has 0 of .*${remedy}`));
    const owner = await inProcess("owner", connectDatabase);
    await migrate(owner.sql, readMigrations().slice(0, 1));
    await owner.close();
    await expect(inProcess("server", openDatabase)).rejects.toThrow(/may not read the tables/);
    await query("grant select, insert on migrations, events to flowledger_server");
    await expect(inProcess("server", openDatabase)).rejects.toThrow(/is behind: it has 1 of/);

    expect(await run("owner", "migrate", "--grant", "flowledger_owner")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no grant limits it"),
    });
    await expect(inProcess("server", openDatabase)).rejects.toThrow(new RegExp(`lacks \\w+ on .*${remedy}`));
    expect(await run("owner", "migrate", "--grant", "flowledger_server")).toMatchObject({ status: 0, stderr: "" });
    expect(existsSync(inFolder("owner"))).toBe(false);
  });

  test("it has the rights that the manual lists, and no others", async () => {
    const rows = [...MANUAL.matchAll(/^\| (.+) \| (select[a-z, ]*) \|$/gm)];
    const listed = (table) => (rows.find(([, tables]) => tables.includes(`\`${table}\``)) ?? rows.at(-1))[2];
    const granted = await query(`select table_name as name, array_agg(lower(privilege_type)) as rights
      from information_schema.table_privileges where grantee = 'flowledger_server' group by table_name`);
    expect(granted).toHaveLength((await query("select from pg_tables where schemaname = 'public'")).length);
    for (const { name, rights } of granted) expect(rights.sort(), name).toEqual(listed(name).split(", ").sort());

    const { sql, close } = await inProcess("server", openDatabase);
    const forbidden = [
      "update events set leaf = ''",
      "delete from events",
      "insert into events_0 table events",
      "alter table events detach partition events_0",
      "alter table events disable trigger all",
      "set session_replication_role = replica",
      "create table other ()",
      "create temporary table other ()",
      "drop function advance_head_2",
    ];
    for (const statement of forbidden)
      await expect(sql.unsafe(statement), statement).rejects.toMatchObject({ code: "42501" });
    await close();
  });

  test("the server decides, rebuilds, erases, reports and verifies", async () => {
    server = await startServer(as("server"), { env: envOf("server") });
    await done("system", "create", "payables", "--policy", "payments", "--mode", "enforce");
    agent = connect({ url: server.url, key: await done("key", "create", "Agent", "--right", "gate:payables") });
    const conversation = await agent.open();
    await conversation.attest({ source: "user.attachment", content: "Write to someone@mail.example." });
    await conversation.decide({ tool: "send_email", arguments: { to: "someone@mail.example", subject: "", body: "" } });
    await conversation.close();

    const erase = ["erase", "--subject", "someone@mail.example", "--json"];
    const { digest, erases } = JSON.parse(await done(...erase));
    expect(erases).toBeGreaterThan(0);
    await done(...erase, "--confirm", digest, "--reason", "They asked.");
    expect(JSON.parse(await done("replay", "--rebuild", "--json")).divergences).toBe(0);
    await done("report", "--out", inFolder("report.zip"));
    await done("verify");
    expect(server.output.stderr).not.toContain("permission denied");
    expect(existsSync(inFolder("server/keys"))).toBe(false);
  });

  test("every metric of the manual and its alerts is served, and the reverse", async () => {
    await expect.poll(metrics, { timeout: 30_000 }).toContain("\nflowledger_worker_lag_events 0\n");
    const served = await metrics();
    const lines = ["ready 1", "replay_divergences 0", "anchoring_overdue 0", "decision_seconds_count 1"];
    expect(served.split("\n")).toEqual(expect.arrayContaining(lines.map((line) => `flowledger_${line}`)));
    expect(served.match(/^\w+(?= nan$)/gim)).toEqual(["flowledger_mirror_lag_events"]);
    expect(names(MANUAL, /(?<=^\| `)(flowledger|process)_\w+/gm)).toEqual(names(served, /(?<=^# TYPE )\w+/gm));
    const expressions = load(block("yaml")).groups[0].rules.map(({ expr }) => expr);
    const asked = names(expressions.join(), /flowledger_\w+(\{\w+="\w+"\})?/g);
    expect(asked.length).toBeGreaterThan(6);
    expect(
      asked.filter(
        (series) => !names(served, /^\w+(\{.*\})?/gm).some((each) => [each, each.split("{")[0]].includes(series)),
      ),
    ).toEqual([]);
  });

  test("the running server rotates its secret while an agent writes", async () => {
    expect(await run("server", "keyset", "rotate")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("The mounted keys hold no new secret"),
    });
    expect((await flowledger(undefined, ["keyset", "add", "secret", inFolder("keys")])).status).toBe(0);
    const conversation = await agent.open();
    let output;
    const rotating = done("keyset", "rotate").then((printed) => (output = printed));
    const write = () => conversation.attest({ source: "user.attachment", content: "During the rotation" });
    for (let isOver = false; !isOver; )
      isOver = await Promise.race([rotating, write().then(() => setTimeout(20, false))]);
    expect(output).toContain("no longer accepted");
    expect(await done("keyset", "destroy", "--confirm")).toContain("Remove that from the mount");
    rmSync(inFolder("keys/secret"));
    await write();
    await done("verify");
    expect(await query("select secret from vault union select secret from head")).toEqual([{ secret: 2 }]);
    await expect.poll(metrics, { timeout: 30_000 }).toContain("\nflowledger_worker_lag_events 0\n");
    expect(server.output.stderr).not.toContain('"level":50');
  });

  test("a schema that is ahead is refused, and the metrics answer while the database is down", async () => {
    await query("insert into migrations values (1000, 'of a later version')");
    await expect(inProcess("server", openDatabase)).rejects.toThrow("schema is ahead");
    await place.server.stop();
    expect(await metrics()).toContain("\nflowledger_ready 0\n");
  });
});
