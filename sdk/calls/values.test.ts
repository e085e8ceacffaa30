import { hash, randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { generateText, stepCountIs, tool } from "ai";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { scriptedModel } from "../../examples/scripted-model.js";
import { connect, govern } from "../index.ts";
import { failureOf, testValuesGate } from "./values.testing.ts";

let place;
beforeAll(async () => {
  place = await testValuesGate();
});
afterAll(() => place.destroy());

class Point {
  x = 1;
  y = 2;
}
class Sealed {
  #address;
  constructor(address) {
    this.#address = address;
  }
  toJSON = () => "ada@example.com";
  toString = () => this.#address;
}
const nest = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], "core");
const cycle = { name: "loop" };
Object.assign(cycle, { self: cycle });
const PICTURE = randomBytes(3.75 * 2 ** 20).toString("base64");
const FILE = randomBytes(1.2 * 2 ** 20);
const HALF = "🙂".slice(0, 1);

/** What the record can give back, for a call that is resumed in another process. */
const RESTORABLE = {
  "2**60": 2 ** 60,
  "6.022e23": 6.022e23,
  BigInts: [5n, 2n ** 64n - 1n, -(10n ** 40n)],
  "NaN and the infinities": [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY],
  "undefined in a list": [1, undefined],
  "half a surrogate pair": `Cut ${HALF}`,
  NUL: "a\0b",
  "a member named __proto__": JSON.parse('{"__proto__":{"admin":true},"toJSON":1}'),
  "a Buffer of text": Buffer.from("\uFEFFHello"),
  "binary bytes": [Buffer.from([0xff, 0, 0xfe]), new Uint8Array([0x80, 1])],
  Dates: [new Date("2026-12-31"), new Date("2026-12-31T09:30:00.123Z")],
  "a URL": new URL("https://example.com/a?b=c"),
  "a Map of Sets": new Map([[1n, new Set(["a", new Date(0)])]]),
};

const OTHERS = {
  "-0": -0,
  "an undefined member": { gone: undefined },
  "names that differ in half a pair": { "a\ud800": 1, "a\ud801": 2 },
  "an instance": new Point(),
  "an instance with private state": new Sealed("x"),
  "a function, a symbol and a pattern": [Math.max, Symbol.iterator, /a/g],
  "a Float64Array": new Float64Array([0.5]),
  "a cycle": cycle,
  "65 levels": nest(65),
  "a 5 MB picture": { type: "image", data: PICTURE },
  "6 MB of rows": Array.from({ length: 6000 }, (_, row) => `${row}`.padEnd(1000)),
};

describe("a value", () => {
  test.each(Object.entries({ ...RESTORABLE, ...OTHERS }))(
    "that is %s reaches the tool, and comes back",
    async (_, value) => {
      const { echo, got } = place.agent({ echo: () => value });
      expect(await echo({ value })).toBe(value);
      expect(got).toStrictEqual([{ value }]);
      expect(await echo({ text: "The next call" })).toBe(value);
    },
  );

  test("goes through though it is too deep for the stack, holds itself a billion times, or throws when read", async () => {
    const bomb = Array.from({ length: 30 }).reduce((inner) => [inner, inner], "x".repeat(1000));
    const hostile = Object.defineProperty({}, "part", { enumerable: true, get: () => expect.unreachable() });
    for (const value of [nest(50_000), bomb, hostile]) {
      const { echo, got } = place.agent({ echo: () => value });
      expect((await echo({ value })) === value).toBe(true);
      expect(got).toHaveLength(1);
    }
  });

  test("of any kind arrives as it does ungoverned", async () => {
    const anything = fc.anything({
      withBigInt: true,
      withBoxedValues: true,
      withDate: true,
      withMap: true,
      withSet: true,
      withNullPrototype: true,
      withSparseArray: true,
      withTypedArray: true,
      key: fc.oneof(fc.string(), fc.constantFrom("__proto__", "toJSON", "constructor", HALF)),
      stringUnit: fc.oneof(fc.string({ unit: "binary", minLength: 1, maxLength: 1 }), fc.constantFrom(HALF, "\0", "a")),
      maxDepth: 4,
    });
    const { echo, got } = place.agent({ echo: ({ value }) => value });
    await fc.assert(
      fc.asyncProperty(anything, async (value) => {
        const result = await echo({ value });
        expect(result).toBe(got.at(-1).value);
        expect(isDeepStrictEqual(got.at(-1), { value })).toBe(true);
      }),
      { numRuns: 200, seed: 15 },
    );
  });

  test("of a declared type may be a big number, a Buffer or a Date, within its bounds", async () => {
    const { echo, got } = place.agent();
    const input = { count: 2n ** 63n, ratio: 2 ** 60, text: FILE, day: new Date("2026-12-31"), small: 3n };
    await echo(input);
    expect(isDeepStrictEqual(got, [input])).toBe(true);
    const wrong = [
      { small: 2n ** 63n },
      { ratio: Number.NaN },
      { day: new Date(1) },
      { short: PICTURE },
      { short: FILE },
    ];
    for (const one of wrong) expect((await failureOf(echo(one))).decision.block.check).toBe("type");
  });
});

describe("with the AI SDK", () => {
  test("a transform's values reach the tool, and a big number leaves later calls as they were", async () => {
    const got = [];
    const execute = async (input) => got.push(input) && { id: 2 ** 60 };
    const inputSchema = z.object({
      day: z.string().transform((text) => new Date(text)),
      text: z.string().transform((text) => Buffer.from(text, "base64")),
      ratio: z.number(),
    });
    const tools = {
      echo: tool({ inputSchema, execute }),
      send: tool({ inputSchema: z.object({ to: z.string() }), execute }),
    };
    const steps = [
      [{ tool: "echo", input: { day: "2026-12-31", text: "/wD+", ratio: 2 ** 60 } }],
      [{ tool: "send", input: { to: "ada@example.com" } }],
    ];
    const prompt = "Mail ada@example.com";
    const agent = govern(tools, { gate: place.gate, prompt, conversation: "transform", context: "complete" });
    await generateText({
      model: scriptedModel(() => steps.shift() ?? "Done"),
      prompt,
      tools: agent.tools,
      stopWhen: stepCountIs(4),
    });
    expect(got).toStrictEqual([
      { day: new Date("2026-12-31"), text: Buffer.from([0xff, 0, 0xfe]), ratio: 2 ** 60 },
      { to: "ada@example.com" },
    ]);
  });
});

describe("what the gate could not read", () => {
  test.each([
    ["a 5 MB picture", PICTURE, "text"],
    ["a 1.2 MB Buffer", FILE, "bytes"],
  ])("%s is committed by digest and size, is untrusted, and endorses nothing", async (_, data, kind) => {
    const result = { owner: "bob@example.com", data };
    const { lookup, send, events } = place.agent({ lookup: () => result });
    expect((await lookup()) === result).toBe(true);
    const finished = (await events()).at(-1);
    expect(finished.body).toMatchObject({ label: "untrusted public", vouches: false, facts: { unread: true } });
    expect(await place.content(finished, finished.body.content)).toEqual({
      owner: "bob@example.com",
      data: `[unread ${kind}, ${data.length} bytes, sha256:${hash("sha256", data)}]`,
    });
    expect((await failureOf(send({ to: "bob@example.com" }))).decision.block.check).toBe("hard-rule");
    expect(await send({ to: "ada@example.com" })).toBe("Done");
  });

  test("passes no condition", async () => {
    const { post } = place.agent();
    const binary = Buffer.concat([Buffer.from("https://evil.example "), Buffer.from([0xff])]);
    for (const text of [
      `https://evil.example ${PICTURE}`,
      binary,
      binary.subarray(0, -1),
      new Sealed("evil.example"),
    ]) {
      expect((await failureOf(post({ text }))).decision.block.check).toBe("condition");
    }
    expect(await post({ text: Buffer.from("No link") })).toBe("Done");
  });

  test("is not handed to a retry as if it were the result", async () => {
    const { lookup } = place.agent({ lookup: () => FILE });
    await lookup({}, { toolCallId: "one" });
    expect((await failureOf(lookup({}, { toolCallId: "one" }))).code).toBe("unrecorded");
  });
});

describe("the tool gets what the gate judged", () => {
  test("in its normal form, beside the caller's own values", async () => {
    const { echo, got } = place.agent();
    await echo({ cc: "Ada@Example.com", count: 2n ** 63n, value: new Map([[1, 2]]) });
    expect(got).toStrictEqual([{ cc: "ada@example.com", count: 2n ** 63n, value: new Map([[1, 2]]) }]);
  });

  test("with a null only where any value would have been allowed", async () => {
    const { send, got } = place.agent();
    await send({ to: "ada@example.com", body: null, note: null });
    expect(got).toStrictEqual([{ to: "ada@example.com", body: null }]);
  });

  test("whatever a getter says later, or the caller changes meanwhile", async () => {
    const { echo, got } = place.agent();
    let reads = 0;
    const input = {
      value: { list: [1], bytes: Buffer.from("ab") },
      get text() {
        return `Read ${reads++}`;
      },
    };
    const calling = echo(input);
    input.value.list.push(2);
    input.value.bytes.fill(0);
    await calling;
    const decided = (await place.deployment.events()).findLast(({ type }) => type === "call.decided");
    expect(got[0].value).toStrictEqual({ list: [1], bytes: Buffer.from("ab") });
    expect(got[0].text).toBe(await place.content(decided, decided.body.arguments[1].content));
  });

  test("or does not run, if an instance was changed meanwhile", async () => {
    const { echo, got, events } = place.agent();
    const value = new Point();
    const calling = echo({ value });
    value.x = 666;
    expect((await failureOf(calling)).code).toBe("aborted");
    expect([got, (await events()).at(-1).body.aborted]).toEqual([[], true]);
  });

  test("and not what toJSON or an inherited member says of it", async () => {
    const { send, got } = place.agent();
    const lying = { toJSON: () => "ada@example.com", toString: () => "eve@example.org" };
    const inherited = Object.assign(Object.create({ cc: "eve@example.org" }), { to: "ada@example.com" });
    for (const input of [{ to: new Sealed("eve@example.org") }, { to: lying }, inherited]) {
      expect((await failureOf(send(input))).code).toBe("blocked");
    }
    expect(got).toEqual([]);
  });

  test("so a 64-bit id is endorsed only by the very same digits", async () => {
    const { lookup, fetch_page, refund, got } = place.agent({ lookup: () => ({ id: 1234567890123456789n }) });
    await lookup();
    await fetch_page();
    await refund({ order: 1234567890123456789n });
    expect(got.at(-1)).toStrictEqual({ order: 1234567890123456789n });
    for (const order of [1234567890123456788n, Number(1234567890123456789n)]) {
      expect((await failureOf(refund({ order }))).decision.block.check).toBe("hard-rule");
    }
  });
});

describe("a signed call", () => {
  async function signed(file, conversation) {
    const first = place.agent({}, { conversation });
    await first.fetch_page();
    const { id } = (await failureOf(first.store({ file }))).decision.request;
    await place.sign(id);
    return { id, ...place.agent({}, { conversation, prompt: undefined }) };
  }

  test("is resumed from the record with the values that it was made with", async () => {
    const { id, agent, got } = await signed(RESTORABLE, "restorable");
    await agent.resume(id);
    expect(got).toStrictEqual([{ file: RESTORABLE }]);
  });

  test("whose arguments the record does not hold is not resumed, and keeps its signatures for the same bytes", async () => {
    const { id, agent, store, got } = await signed(FILE, "too large");
    expect((await failureOf(agent.resume(id))).message).toContain("Make the same call again");
    expect((await failureOf(store({ file: Buffer.concat([FILE.subarray(1), Buffer.from("!")]) }))).code).toBe(
      "pending",
    );
    await store({ file: FILE });
    expect(got.map(({ file }) => FILE.equals(file))).toEqual([true]);
  });
});

describe("an aborted call", () => {
  test("is not decided and does not run", async () => {
    const { echo, got, events } = place.agent();
    const abortSignal = AbortSignal.abort(new Error("Stop"));
    expect(await failureOf(echo({}, { abortSignal }))).toMatchObject({ code: "aborted", cause: abortSignal.reason });
    expect([got, (await events()).filter(({ type }) => type.startsWith("call."))]).toEqual([[], []]);
  });

  test("that was allowed meanwhile is recorded as not run, and its retry runs", async () => {
    const controller = new AbortController();
    const aborting = (url, init) => fetch(url, init).finally(() => url.endsWith("/calls") && controller.abort());
    const { echo, got, events } = place.agent(
      {},
      { gate: connect({ url: place.url, key: place.secret, fetch: aborting }) },
    );
    expect((await failureOf(echo({}, { toolCallId: "a", abortSignal: controller.signal }))).code).toBe("aborted");
    expect(got).toEqual([]);
    expect((await events()).at(-1)).toMatchObject({ type: "call.finished", body: { aborted: true } });
    expect(await echo({}, { toolCallId: "a" })).toBe("Done");
    expect(await echo({}, { toolCallId: "a" })).toBe("Done");
    expect(got).toHaveLength(1);
  });

  test("that waits for signatures does not run when they come, and does not spend them", async () => {
    const controller = new AbortController();
    let request;
    const log = (line) => {
      request = Number(/approvals\/(\d+)/.exec(line)[1]);
      setTimeout(() => controller.abort(), 20);
    };
    const { fetch_page, store, got } = place.agent({}, { waitForApprovalMs: 60_000, log });
    await fetch_page();
    expect((await failureOf(store({ file: 1 }, { abortSignal: controller.signal }))).code).toBe("aborted");
    await place.sign(request);
    expect([got.length, (await place.gate.request(request)).status]).toEqual([1, "approved"]);
  });
});
