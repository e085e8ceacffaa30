import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { DATABASES, withoutTriggers } from "../../../../db/database.testing.ts";
import { CONSOLE } from "../../../../flow/events/scalars.ts";
import { testDeployment } from "../../../core/services.testing.ts";
import { checkInFull } from "../../../integrity/index.ts";
import { countReads, lender } from "../../lending.testing.ts";
import { destroy } from "../destroy.ts";
import { carryOut } from "../erase.ts";
import { parseDataSubject } from "../identifiers.ts";
import { findKind } from "../kinds.ts";
import { planErasure } from "../plan.ts";
import { readDirectory } from "./directory.ts";
import { forgetErased, indexSubjects } from "./keep-up.ts";
import { hashClues, lookUp } from "./look-up.ts";

const SMALL = { mostPostings: 9000 };
const GRETA = ["Greta Núñez", "greta.nunez@mail.example", "DE89 3704 0044 0532 0130 00"];

describe.each(DATABASES)("the index of subjects, on $name", (kind) => {
  let deployment;
  let services;
  let sql;
  let written = 0;
  const note = (text) =>
    services.gate.record(({ append, commit }) => append("note.added", CONSOLE, { event: 0, note: commit(text) }));
  const fill = (notes) =>
    Promise.all(Array.from({ length: notes }, () => note(`Client ${++written} writes from c${written}@mail.example`)));
  const plan = (identifiers) => planErasure(services, CONSOLE, { target: { cause: "subject", identifiers } });
  const search = (identifiers = GRETA) => countReads(services, async () => (await plan(identifiers)).items);
  const segments = async () => (await readDirectory(services)).directory.segments;
  const ask = (name) =>
    lookUp(services, ({ inVault }) => hashClues(parseDataSubject([name]).clues, inVault), services.log.head.size);

  beforeAll(async () => {
    deployment = await testDeployment(kind);
    ({ services } = deployment);
    ({ sql } = services.database);
    const loans = await lender(deployment, "loans");
    await loans.lend({ document: "I, NUNEZ Greta, earn little" });
    await fill(100);
    await loans.lend({ document: "Pay DE89370400440532013000" });
    await loans.agent.post("/v1/events", [
      { stream: "s", type: "t", data: "Its neighbour Nora" },
      { stream: "s", type: "t", data: { to: "greta.nunez@mail.example" } },
    ]);
    await fill(100);
  });
  afterAll(async () => {
    vi.restoreAllMocks();
    await deployment.destroy();
  });

  test("finds what reading everything finds, and reads no more of a log ten times as long", async () => {
    const whole = await search();
    expect(whole.rows).toBeGreaterThan(200);
    expect(whole.result.filter(({ why }) => why === "match").length).toBeGreaterThanOrEqual(3);
    await indexSubjects(services, SMALL);
    const young = await search();
    expect(young).toMatchObject({ result: whole.result, rows: 5 });

    for (let turn = 0; turn < 8; turn++) await fill(250).then(() => indexSubjects(services, SMALL));
    expect(await search()).toEqual(young);
    expect((await segments()).length).toBeLessThan(8);
    expect((await sql`select distinct segment from subject_index`).length).toBe((await segments()).length + 1);
    // All of its words are common, so their large buckets are needed.
    expect((await search(["mail example"])).result.length).toBeGreaterThan(written);
  });

  test("reads what it has not indexed yet", async () => {
    const { index } = await note("Greta Nunez called again");
    const behind = await search();
    expect([behind.rows, behind.result.at(-1).at]).toEqual([6, index]);
  });

  test.each([
    ["deleted", (id) => sql`delete from subject_index where segment = ${id}`],
    ["changed", (id) => sql`update subject_index set data = data || '\\x00'::bytea where segment = ${id}`],
    [
      "swapped",
      (id) => sql`update subject_index set data = (select data from subject_index where segment = ${id} and bucket = 0)
        where segment = ${id}`,
    ],
    ["without its directory", () => sql`update subject_index set data = '\\x00'::bytea where segment = 0`],
  ])("misses nothing when a part is %s, and is rebuilt", async (_, damage) => {
    await indexSubjects(services, SMALL);
    const sound = await search();
    await damage((await segments())[0].id);
    vi.spyOn(services.logger, "warn").mockImplementation(() => {});
    const damaged = await search();
    expect(damaged.result).toEqual(sound.result);
    expect(damaged.rows).toBeGreaterThan(100);
    await indexSubjects(services, SMALL);
    expect(await search()).toEqual(sound);
  });

  test("reads only the report that quotes a match, of many", async () => {
    const { body } = await note("Signed by Quentin Quoted");
    const [quoting] = await services.gate.record(({ append, commit }) =>
      [body.note, ...Array(30).keys()].map((quote) => {
        const { index } = append("report.ordered", CONSOLE, {
          system: "loans",
          from: null,
          until: null,
          timeZone: "UTC",
        });
        const stored = commit({ copy: "none", key: "", quotes: [String(quote)] });
        return append("report.made", CONSOLE, {
          report: index,
          digest: "0".repeat(64),
          bytes: 0,
          verified: true,
          stored,
        });
      }),
    );
    // These reports have no copy, so the mock stays for the later tests that build the index again.
    const readOutside = vi.spyOn(findKind("report.made"), "readOutside").mockResolvedValue(["A name"]);
    await indexSubjects(services, SMALL);
    readOutside.mockClear();
    expect((await plan(["Quentin Quoted"])).items.at(-1)).toMatchObject({ at: quoting.index, why: "quoted" });
    expect(readOutside).not.toHaveBeenCalled();
    expect((await plan(["A name"])).items).toHaveLength(31);
  });

  test("forgets what is erased at once, and what is purged in its next turn, and keeps its neighbours", async () => {
    const gone = await note("Petra Purged");
    await indexSubjects(services, SMALL);
    expect((await ask("Petra Purged")).events).toEqual([gone.index]);
    await services.gate.record((recorder) =>
      destroy(recorder, CONSOLE, { cause: "retention" }, [{ at: gone.index, commitment: gone.body.note }]),
    );
    await indexSubjects(services, SMALL);
    expect(await ask("Petra Purged")).toEqual({ events: [], unindexed: [] });

    const { size } = services.log.head;
    await carryOut(services, CONSOLE, await plan(GRETA), "Case 7");
    for (const name of GRETA) expect(await ask(name)).toMatchObject({ events: [], unindexed: [{ first: size }] });
    for (const name of ["Neighbour Nora", "c101@mail.example"]) expect((await plan([name])).items).toHaveLength(1);
  });

  const tamper = (statement) => withoutTriggers(deployment.place.database, statement);
  /** Returns what puts the row back as it is now. */
  async function backUp(first) {
    const [{ row }] = await sql`select to_json(vault)::text as row from vault where first = ${first}`;
    return () =>
      tamper(`delete from vault where first = ${first};
        insert into vault select * from json_populate_record(null::vault, '${row}')`);
  }

  test("does not pass over content that was away while it was indexed", async () => {
    const { index } = await note("Hilda Hidden");
    const putBack = await backUp(index);
    await tamper(`delete from vault where first = ${index}`);
    const error = await indexSubjects(services, SMALL).catch((thrown) => thrown);
    await putBack();
    await indexSubjects(services, SMALL);
    expect((await plan(["Hilda Hidden"])).items).toMatchObject([{ at: index }]);
    expect(error).toMatchObject({ code: "tampered", index });
  });

  test("finds erased content again that a repair brought back", async () => {
    const { index } = await note("Rita Repaired");
    const putBack = await backUp(index);
    await indexSubjects(services, SMALL);
    await carryOut(services, CONSOLE, await plan(["Rita Repaired"]), "Case 8");
    await tamper(`delete from vault where first = ${index}`);
    expect((await checkInFull(services)).body.damage).toContain("removed without an erasure");
    await indexSubjects(services, SMALL).catch(() => {});
    await putBack();
    expect((await plan(["Rita Repaired"])).items).toMatchObject([{ at: index }]);
    await indexSubjects(services, SMALL);
    expect(await ask("Rita Repaired")).toEqual({ events: [index], unindexed: [] });
  });

  test("takes out what is erased during a long build, which an erasure would otherwise wait for", async () => {
    const gone = await note("Bruno Between");
    await indexSubjects(services, SMALL);
    await fill(20);
    const { scanContent } = services.log;
    vi.spyOn(services.log, "scanContent").mockImplementationOnce(async function* (...range) {
      await services.gate.record((recorder) =>
        destroy(recorder, CONSOLE, { cause: "retention" }, [{ at: gone.index, commitment: gone.body.note }]),
      );
      yield* scanContent(...range);
    });
    await indexSubjects(services, { mostPostings: 50 });
    expect((await ask("Bruno Between")).events).toEqual([]);
  });

  test("forgets what is erased beside a damaged row too", async () => {
    const [gone, damaged] = [await note("Nadia Nearby"), await note("Another")];
    await indexSubjects(services, SMALL);
    const mend = await backUp(damaged.index);
    await services.gate.record((recorder) =>
      destroy(recorder, CONSOLE, { cause: "retention" }, [
        { at: gone.index, commitment: gone.body.note },
        { at: damaged.index, commitment: damaged.body.note },
      ]),
    );
    await tamper(`update vault set ciphertext = ciphertext || '\\x00'::bytea where first = ${damaged.index}`);
    await forgetErased(services).finally(mend);
    expect((await ask("Nadia Nearby")).events).toEqual([]);
  });

  test("frees the rows that lost their entry", async () => {
    await sql`insert into subject_index select 5, bucket, '\\x00' from generate_series(0, 99) bucket`;
    const sound = await search(["Neighbour Nora"]);
    await indexSubjects(services, SMALL);
    expect(await sql`select from subject_index where segment = 5`).toHaveLength(0);
    expect((await search(["Neighbour Nora"])).result).toEqual(sound.result);
  });
});
