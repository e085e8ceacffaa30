import fc from "fast-check";
import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { bringIn, createDemoSigner, JONAS } from "../../../cli/demo/cast.ts";
import { DATABASES } from "../../../db/database.testing.ts";
import { checkTree } from "../../../flow/change/checked-tree.ts";
import { POLICY_PATH } from "../../../flow/change/tree.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { requireTree } from "../../../flow/governance/state.ts";
import { decideCalls, finishCall, resumeCall } from "../../agents/runs/calls.ts";
import { closeRun, openRun } from "../../agents/runs/lifecycle.ts";
import { signAs } from "../../approvals/software-signer.ts";
import { readLimitUses } from "../../audit/index.ts";
import { listUnaffectedRequests } from "../../change/unaffected-requests.ts";
import { erase, previewErasure, setProfile } from "../../compliance/index.ts";
import { purge } from "../../compliance/purge.ts";
import { createKey } from "../../governance/keys.ts";
import { createSystem, setMode } from "../../governance/systems.ts";
import { putTree } from "../../governance/tree/put-tree.ts";
import { beginRotation } from "../../integrity/secret/begin.ts";
import { destroyRetiredSecrets } from "../../integrity/secret/destroy.ts";
import { finishRotation } from "../../integrity/secret/finish.ts";
import { catchUp } from "../../worker/catch-up.ts";
import { replayAll } from "../../worker/full-replay.ts";
import { openServices } from "../open-services.ts";
import { randomId } from "../pseudonyms.ts";
import { LiveTally } from "./live-tally.ts";

const HOUR_MS = 3_600_000;
const TOOLS = `tool pay(to: Text, invoice: Text, amount: Amount) up to secret
tool wire(to: Text, invoice: Text, amount: Amount) up to secret
allow any -> pay.*, wire.*
`;
const outcome = ({ body }) => body.block?.check ?? body.verdict;

describe.each(DATABASES)("on $name", ({ create }) => {
  let place;
  let services;
  let now = Date.parse("2026-03-01T12:00:00Z");
  let systems = 0;
  const complaints = [];
  const logger = pino({ level: "warn" }, { write: (line) => complaints.push(JSON.parse(line).msg) });
  const open = () =>
    openServices({ ...place, publicUrl: "http://localhost", clock: () => now, logger, eventsPerSave: 40 });
  const sql = (...statement) => place.database.sql(...statement);

  async function restart(meanwhile = () => {}) {
    await services.tallies.settled();
    await services.log.close();
    await meanwhile();
    services = await open();
  }

  /** An agent of a new system. Each of its commands can go to another instance. */
  async function agentUnder(rules) {
    const system = `system-${systems++}`;
    const files = (text) => new Map([[POLICY_PATH, TOOLS + text]]);
    await createSystem(services, CONSOLE, { name: system, mode: "enforce", files: files(rules) });
    const { id: actor } = await createKey(services, CONSOLE, { name: system, rights: [`gate:${system}`] });
    const send = (run, work, { at = services, opens = undefined, calls = undefined } = {}) =>
      at.gate.inRun({
        run,
        actor,
        opens,
        calls,
        work,
        reply: ({ events }) => events.filter(({ type }) => type === "call.decided"),
      });
    const agent = {
      system,
      run: undefined,
      send,
      async open() {
        const run = randomId("r");
        await send(
          run,
          (session) => openRun(services, session, run, { system, imported: false, context: "complete" }),
          { opens: system },
        );
        agent.run = run;
      },
      /** Each is `[to, invoice, euros]`. */
      together(payments, { at = services, tool = "pay" } = {}) {
        const calls = payments.map(([to, invoice, euros]) => ({
          tool,
          arguments: { to, invoice, amount: `${euros} EUR` },
        }));
        return send(agent.run, (session) => decideCalls(session, agent.run, calls, {}), { at });
      },
      pay: async (to, invoice, euros, options = {}) => (await agent.together([[to, invoice, euros]], options))[0],
      fail({ stream, index }, at = services) {
        const run = stream.slice("run/".length);
        return send(run, (session) => finishCall(session, run, index, { status: "error" }), { at });
      },
      change: (text) => services.gate.record((recorder) => putTree(recorder, CONSOLE, system, files(text))),
    };
    await agent.open();
    return agent;
  }

  beforeAll(async () => {
    place = await create();
    services = await open();
  });
  afterAll(async () => {
    await services.log.close();
    await place.destroy();
  });

  test("limits and once agree with a plain model, over two instances, failures, restarts and time", async () => {
    const payment = fc.tuple(fc.constantFrom("a", "b", "c"), fc.nat(150), fc.nat(30));
    const step = fc.oneof(
      {
        weight: 8,
        arbitrary: fc.record({ pay: fc.array(payment, { minLength: 1, maxLength: 8 }), second: fc.boolean() }),
      },
      { weight: 4, arbitrary: fc.record({ fail: fc.nat(), second: fc.boolean() }) },
      { weight: 3, arbitrary: fc.record({ wait: fc.constantFrom(1, HOUR_MS - 1, HOUR_MS, 3 * HOUR_MS) }) },
      { weight: 2, arbitrary: fc.constantFrom({ reopens: true }, { reopens: true }, { restarts: true }) },
    );
    const seen = new Set();
    const other = await open();

    async function play(steps) {
      const agent = await agentUnder(`once pay by to, invoice within 9h
limit sum of pay.amount to 200.00 EUR per 4h by to
limit count of pay to 25 per run
limit count of pay to 70 per 12h`);
      const counted = [];
      const within = (hours) => counted.filter(({ time }) => time > now - hours * HOUR_MS);
      function expected([to, invoice, euros]) {
        const earlier = within(9).findLast((one) => one.to === to && one.invoice === invoice)?.call.index;
        const spent = within(4).reduce((sum, one) => sum + (one.to === to ? one.euros : 0), 0);
        const inRun = counted.filter(({ run }) => run === agent.run).length;
        return { earlier, met: [earlier === undefined, spent + euros <= 200, inRun < 25, within(12).length < 70] };
      }
      for (const { pay, fail, wait = 0, second, reopens, restarts } of steps) {
        const at = second ? other : services;
        now += wait;
        if (reopens) await agent.open();
        if (restarts) await restart();
        if (second) await other.log.refresh();
        if (fail !== undefined && counted.length > 0)
          await agent.fail(counted.splice(fail % counted.length, 1)[0].call, at);
        if (!pay) continue;
        const calls = await agent.together(
          pay.map(([to, invoice, euros]) => [to, `R ${invoice}`, euros]),
          { at },
        );
        for (const [place, call] of calls.entries()) {
          const [{ controls }, [to, invoice, euros], model] = [call.body.facts, pay[place], expected(pay[place])];
          expect({ earlier: controls[0].earlier, met: controls.map(({ met }) => met) }).toEqual(model);
          seen.add(model.met.indexOf(false));
          if (call.body.verdict === "allow") counted.push({ to, invoice, euros, call, time: now, run: agent.run });
        }
      }
    }
    try {
      await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 90, maxLength: 90 }), play), {
        seed: 16,
        numRuns: 3,
        endOnFailure: true,
      });
    } finally {
      await other.log.close();
    }
    expect([...seen].sort()).toEqual([-1, 0, 1, 2, 3]);
    expect((await sql`select from tally_pages`).length).toBeGreaterThan(1);
    expect(complaints).toEqual([]);
  });

  test("a signed call counts, and a signature for one duplicate does not cover a second", async () => {
    const agent = await agentUnder(`once pay by invoice
limit sum of pay.amount to 100.00 EUR per 24h
approve pay.* by 1 of treasury within 4h`);
    await bringIn(services, JONAS, { groups: ["treasury"] });
    const sign = ({ body }) =>
      signAs(services, createDemoSigner(services, JONAS), { request: body.request, reason: "Due" });
    const resume = async ({ body }) =>
      (await agent.send(agent.run, (session) => resumeCall(session, agent.run, body.request)))[0];
    await agent.pay("a", "1", 10);
    const copies = [await agent.pay("a", "1", 80), await agent.pay("b", "1", 1)];
    for (const copy of copies) await sign(copy);
    const signed = await resume(copies[0]);
    expect(outcome(signed)).toBe("allow");
    expect((await resume(copies[1])).body.block).toMatchObject({ check: "once", earlier: signed.index });
    expect([await agent.pay("a", "2", 11), await agent.pay("a", "3", 10)].map(outcome)).toEqual(["limit", "allow"]);
  });

  test("a request to pass a limit outlives a change of policy, unless the limit or its signers change", async () => {
    const rules = (euros, quorum) =>
      `limit sum of pay.amount to ${euros} EUR per 24h\napprove pay.* by ${quorum} of treasury within 4h`;
    const agent = await agentUnder(rules(100, 1));
    await agent.pay("a", "1", 60);
    const { request } = (await agent.pay("a", "2", 60)).body;
    const base = { tree: requireTree(services.gate.governance, agent.system), erased: [] };
    const kept = (text) =>
      listUnaffectedRequests(
        services,
        base,
        checkTree(new Map([[POLICY_PATH, TOOLS + text]]), services.gate.governance.policies),
      );
    expect(await kept(`\n${rules(100, 1)}`)).toEqual([request]);
    expect([await kept(rules(200, 1)), await kept(rules(100, 2))]).toEqual([undefined, undefined]);
  });

  test("a call that went ahead while observed counts once the system enforces", async () => {
    const agent = await agentUnder("limit sum of pay.amount to 100.00 EUR per 24h");
    const switchTo = (mode) => setMode(services, CONSOLE, { system: agent.system, mode, reason: "A test" });
    await switchTo("observe");
    await agent.pay("a", "1", 101);
    await switchTo("enforce");
    expect(outcome(await agent.pay("a", "2", 1))).toBe("limit");
  });

  test("the explorer gets what is used of each limit, and no sum or key above the reader's clearance", async () => {
    const agent = await agentUnder(`limit sum of pay.amount, wire.amount to 2000.00 EUR per 1h by to
limit count of pay to 5 per 24h by to
limit sum of pay.amount to 9000.00 EUR per 24h`);
    await agent.pay("a", "1", 700);
    now += HOUR_MS;
    await agent.fail(await agent.pay("b", "2", 5));
    await agent.pay("a", "3", 1000.5);
    const last = await agent.pay("a", "4", 499.5, { tool: "wire" });
    await catchUp(services);
    const read = async (clearance) => {
      const uses = await readLimitUses(
        services,
        { id: CONSOLE, systems: "all", clearance: () => clearance },
        agent.system,
      );
      return uses.map(({ totals }) => totals);
    };
    expect(await read("secret")).toMatchObject([
      [{ key: ["a"], call: last.index, used: "1,500.00 EUR", share: 0.75 }],
      [{ key: ["a"], used: "2" }],
      [{ call: null, used: "1,700.50 EUR" }],
    ]);
    expect(await read("internal")).toMatchObject(["hidden", [{ key: null, used: "2" }], "hidden"]);
  });

  test("a write that is refused, and a commit that fails, forget what they counted", async () => {
    const agent = await agentUnder("once pay by invoice");
    const calls = [{ tool: "pay", arguments: { to: "a", invoice: "1", amount: "1 EUR" } }];
    const refused = agent.send(agent.run, (session) => {
      decideCalls(session, agent.run, calls, {});
      throw new Error("Refused");
    });
    await expect(refused).rejects.toThrow("Refused");
    await sql`alter table events add constraint takes_nothing check (false) not valid`;
    await expect(agent.pay("a", "1", 1)).rejects.toThrow("not available");
    await sql`alter table events drop constraint takes_nothing`;
    expect([await agent.pay("a", "1", 1), await agent.pay("a", "1", 1)].map(outcome)).toEqual(["allow", "once"]);
  });

  describe("with one invoice paid", () => {
    const PAYEE = "greta@example.org";
    let agent;
    let paid;
    const expectHeld = async (options) =>
      expect((await agent.pay(PAYEE, "r17", 1, options)).body.block).toMatchObject({
        check: "once",
        earlier: paid.index,
      });
    const saveMore = async () => {
      await agent.together(Array.from({ length: 45 }, () => ["a", randomId("r"), 1]));
      await services.tallies.settled();
    };

    beforeAll(async () => {
      agent = await agentUnder("once pay by to, invoice\nlimit sum of pay.amount to 90000.00 EUR per 24h");
      await saveMore();
      await sql`create table old_root as select * from tally_root`;
      await sql`create table old_pages as select * from tally_pages`;
      paid = await agent.pay(PAYEE, "R 17", 4321);
      await saveMore();
    });

    test("leaves show neither key nor amount, and equal calls look unrelated", async () => {
      const [copy, small] = [await agent.pay(PAYEE, "R 17", 4321), await agent.pay("a", "1", 1)];
      const [first, second] = [paid, copy].map(({ body }) => body.facts.draws);
      expect(small.body.facts.draws).toHaveLength(first.length);
      expect([...first.matchAll(/.{8}/g)].filter(([piece]) => second.includes(piece))).toEqual([]);
      expect(Buffer.from(first, "base64url").toString("hex")).not.toContain((4321n * 10n ** 8n).toString(16));
    });

    test("a restart reads only the events since the last save", async () => {
      await restart();
      expect(services.log.head.size - services.tallies.saved.size).toBeLessThan(40);
      await expectHeld();
      expect(complaints).toEqual([]);
    });

    test("a decision that must load a page does not load its run again", async () => {
      await restart();
      await agent.open();
      const loads = vi.spyOn(services.log, "stream");
      await saveMore();
      expect(loads).not.toHaveBeenCalled();
    });

    test("a call that is announced has its pages loaded first, and is decided at the first attempt", async () => {
      await restart();
      const calls = [{ tool: "pay", arguments: { to: PAYEE, invoice: "R17", amount: "1 EUR" } }];
      const work = vi.fn((session) => decideCalls(session, agent.run, calls, {}));
      const [decided] = await agent.send(agent.run, work, { calls });
      expect([outcome(decided), work.mock.calls.length]).toEqual(["once", 1]);
    });

    test("rehearsals stop while no page has to be loaded, and a page that is gone is still found", async () => {
      const { tallies } = services;
      const mayLack = () => new LiveTally(tallies).mayLackPages();
      expect(Array.from({ length: 300 }, mayLack).at(-1)).toBe(false);
      tallies.pages.cache.clear();
      const calls = [{ tool: "pay", arguments: { to: PAYEE, invoice: "R17", amount: "1 EUR" } }];
      const work = vi.fn((session) => decideCalls(session, agent.run, calls, {}));
      const [decided] = await agent.send(agent.run, work, { calls });
      expect([outcome(decided), work.mock.calls.length, mayLack()]).toEqual(["once", 2, true]);
    });

    test.each([
      ["the pages are deleted", "delete from tally_pages"],
      ["the root is deleted", "delete from tally_root"],
      ["the root is emptied", "update tally_root set page = null"],
      ["the root claims later events", "update tally_root set size = size + 1000"],
      ["old pages are put back", "delete from tally_pages; insert into tally_pages select * from old_pages"],
      ["an old root is put back", "delete from tally_root; insert into tally_root select * from old_root"],
    ])("it is counted again, with a complaint, if %s", async (_, damage) => {
      await restart(() => place.database.sql.unsafe(damage));
      // While it counts it may refuse to decide, but it never allows.
      await expectHeld().catch((error) => expect(error).toMatchObject({ code: "unavailable" }));
      await services.tallies.settled();
      await expectHeld();
      expect(complaints.splice(0)).toContainEqual(expect.stringContaining("counted again from the log"));
    });

    test("it outlasts a policy that moves the rule, reorders its keys and adds a tool", async () => {
      await agent.change("\n\nonce wire, pay by invoice, to within 3000d");
      await expectHeld({ tool: "wire" });
      expect(await replayAll(services)).toMatchObject({ divergences: 0 });
    });

    test("it outlasts an erasure and a purge, though all is counted again", async () => {
      await agent.send(paid.stream.slice(4), (session) => closeRun(session, paid.stream.slice(4)));
      await agent.send(agent.run, (session) => closeRun(session, agent.run));
      const refs = paid.body.arguments.map(({ content }) => ({ at: paid.index, commitment: content }));
      const target = { cause: "subject", identifiers: [PAYEE] };
      const { digest } = await previewErasure(services, CONSOLE, { target });
      await erase(services, CONSOLE, { target, previewed: digest, reason: "A request" });
      await setProfile(services, CONSOLE, agent.system, { purpose: "Pays", riskClass: null, retentionMonths: 6 });
      now += 300 * 24 * HOUR_MS;
      await purge(services);
      expect((await services.log.content(refs)).size).toBe(0);
      await restart(() => sql`delete from tally_root`);
      await services.tallies.settled();
      complaints.length = 0;
      await agent.open();
      await expectHeld();
    });

    test("it outlasts a rotation of the secret, with no need to count again", async () => {
      await beginRotation(services);
      await finishRotation(services);
      await destroyRetiredSecrets(services);
      await restart();
      await expectHeld();
      expect(complaints).toEqual([]);
    });
  });
});
