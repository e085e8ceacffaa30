import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { POSTGRES, withoutPostgres } from "../../../db/database.testing.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { attest } from "../../agents/runs/attest.ts";
import { decideCalls } from "../../agents/runs/calls.ts";
import { destroy } from "../../compliance/erasure/destroy.ts";
import { createKey } from "../../governance/keys.ts";
import { replayAll } from "../../worker/full-replay.ts";
import { openServices } from "../open-services.ts";
import { LISTED_IBAN, testDeployment } from "../services.testing.ts";

const calls = [{ tool: "sepa_pay", arguments: { iban: LISTED_IBAN, amount: "1.00 EUR", reference: "7" } }];
/** Too large to be read in one slice, or to be folded again inside the writer. */
const LONG = "Größe, ".repeat(100_000);

describe.skipIf(withoutPostgres)("the gate's cache of runs", () => {
  let deployment;
  let agent;
  /** Another instance. */
  let other;

  beforeAll(async () => {
    deployment = await testDeployment(POSTGRES);
    await deployment.system("payables");
    agent = await deployment.client("gate:payables");
    other = await openServices({ ...deployment.place, publicUrl: "http://localhost:4001" });
  });
  afterEach(() => vi.restoreAllMocks());
  afterAll(async () => {
    await other.log.close();
    await deployment.destroy();
  });

  const work = (run, act, { gate } = deployment.services) =>
    gate.inRun({ run, actor: agent.id, work: act, reply: ({ events }) => events[0] });
  const add = (session, run, content) => attest(session, run, { source: "user.attachment", content, read: true });
  const pay = (run, at = undefined) => work(run, (session) => decideCalls(session, run, calls, {}), at);

  async function open(content = "Pay") {
    const { run } = await agent.post("/v1/runs");
    const { index, body } = await work(run, (session) => add(session, run, content));
    return { run, ref: { at: index, commitment: body.content } };
  }

  async function look({ run, ref }) {
    let seen;
    await work(run, (session) => {
      const { scope, content } = session.recorded(run);
      seen = { bits: scope.family.bitsSpent, values: scope.family.values.size, content: content.find(ref.commitment) };
    });
    return seen;
  }

  /** Returns a way to ask which streams were read, and the content of which events. */
  function watch() {
    const { log } = deployment.services;
    const [streams, contents] = [vi.spyOn(log, "stream"), vi.spyOn(log, "content")];
    return () => ({
      streams: streams.mock.calls.map(([name]) => name),
      content: contents.mock.calls.flatMap(([refs]) => refs.map(({ at }) => at)),
    });
  }

  /** Holds the next load, after it has read this content, until it is let go. */
  function holdLoad({ commitment }) {
    const { log } = deployment.services;
    const { content } = log;
    return new Promise((held) => {
      vi.spyOn(log, "content").mockImplementation(async (refs, pace) => {
        const found = await content(refs, pace);
        if (!found.has(commitment)) return found;
        vi.restoreAllMocks();
        await new Promise(held);
        return found;
      });
    });
  }

  const eraseElsewhere = (ref) =>
    other.gate.record((recorder) => destroy(recorder, CONSOLE, { cause: "value" }, [ref]));

  test.each(["Pay", LONG].map((text) => [text.length, text]))(
    "a batch that loses the head is decided again without reading anything (a run of %i characters)",
    async (_, text) => {
      const [loser, bystander] = [await open(text), await open()];
      await createKey(other, CONSOLE, { name: "Moves the head", rights: ["audit"] });
      const read = watch();
      // Governance is ahead in that batch too.
      await Promise.all([pay(loser.run), deployment.client("audit")]);
      await pay(bystander.run);
      expect(await look(loser)).toEqual({ bits: 1, values: 1, content: text });
      expect(read()).toEqual({ streams: [], content: [] });
    },
  );

  test("a write that is refused halfway leaves nothing behind, and keeps what its batch wrote before it", async () => {
    const opened = await open(LONG);
    const { run } = opened;
    const read = watch();
    const halfway = (session) => {
      add(session, run, "Undone");
      throw new Error("Refused");
    };
    const answers = await Promise.allSettled([pay(run), work(run, halfway), pay(run)]);
    expect(answers.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(await look(opened)).toEqual({ bits: 2, values: 1, content: LONG });
    expect(read()).toEqual({ streams: [], content: [] });
  });

  test("a run that another instance wrote to takes only the events that it missed", async () => {
    const { run } = await open(LONG);
    const { index, body } = await work(run, (session) => add(session, run, "From elsewhere"), other);
    const read = watch();
    await pay(run);
    expect(await look({ run, ref: { commitment: body.content } })).toEqual({
      bits: 1,
      values: 2,
      content: "From elsewhere",
    });
    expect(read()).toEqual({ streams: [], content: [index] });
  });

  test("two instances that both keep writing to one long run each get through", async () => {
    const opened = await open(LONG);
    const payOften = async (at) => {
      for (let n = 0; n < 20; n++) await pay(opened.run, at);
    };
    await Promise.all([payOften(other), payOften(deployment.services)]);
    expect((await look(opened)).bits).toBe(40);
  });

  test("others are decided while a run is loaded, and it takes what was written to it meanwhile", async () => {
    const [slow, bystander] = [await open(LONG), await open()];
    await deployment.restart();
    const held = holdLoad(slow.ref);
    const paid = pay(slow.run);
    const letGo = await held;
    await pay(slow.run, other);
    expect((await pay(bystander.run)).body.verdict).toBe("allow");
    letGo();
    await paid;
    expect(await look(slow)).toEqual({ bits: 2, values: 1, content: LONG });
  });

  test("content that is erased while its run is loaded does not come back", async () => {
    const erased = await open(LONG);
    await deployment.restart();
    const held = holdLoad(erased.ref);
    const seen = look(erased);
    const letGo = await held;
    await eraseElsewhere(erased.ref);
    await deployment.services.log.refresh();
    letGo();
    expect(await seen).toEqual({ bits: 0, values: 1, content: undefined });
  });

  test("an erasure on another instance drops its run, and no other run or list", async () => {
    const [before, erased, after] = [await open(), await open(), await open()];
    await eraseElsewhere(erased.ref);
    const read = watch();
    const contents = await Promise.all([before, erased, after].map(async (one) => (await look(one)).content));
    expect(contents).toEqual(["Pay", undefined, "Pay"]);
    expect(read()).toEqual({ streams: [`run/${erased.run}`], content: [erased.ref.at - 1, erased.ref.at] });
  });

  test("a large value that was changed in the database is refused", async () => {
    const { run, ref } = await open(LONG);
    const flip = () => deployment.place.database.sql`
      update vault set ciphertext = set_byte(ciphertext, 300000, get_byte(ciphertext, 300000) # 1) where first = ${ref.at}`;
    await deployment.restart();
    await flip();
    await expect(pay(run)).rejects.toThrow("is not what was stored");
    await flip();
    expect((await pay(run)).body.verdict).toBe("allow");
  });

  test("all of this replays", async () => {
    expect(await replayAll(deployment.services)).toMatchObject({ divergences: 0, otherExaminer: 0 });
  });
});
