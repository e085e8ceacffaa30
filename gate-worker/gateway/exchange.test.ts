import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { runOfStream } from "../../flow/events/streams.ts";
import { catalogPolicy } from "../agents/catalog/catalog.ts";
import { viewRun } from "../audit/forensics/run/view-run.ts";
import { createReader } from "../audit/queries/reader.ts";
import { LISTED_IBAN, OTHER_IBAN, SUPPLIERS } from "../core/services.testing.ts";
import { setMode } from "../governance/index.ts";
import { catchUp } from "../worker/catch-up.ts";
import { parseEvents, startChat, WAYS } from "./chats.testing.ts";
import { pay, read, testGateway } from "./gateway.testing.ts";
import { PROVIDER_KEY } from "./provider.testing.ts";
import { addUpstream } from "./upstreams.ts";

let gateway;
let key;
let observed;
let searching;

beforeAll(async () => {
  gateway = await testGateway();
  const { deployment } = gateway;
  await deployment.system("watched", { mode: "observe" });
  const policy = `${catalogPolicy("payments").text}\nsource provider.web_search: trusted public`;
  await deployment.system("searching", { policy, files: { "lists/suppliers.csv": SUPPLIERS } });
  [key, observed, searching] = [
    await gateway.newKey(),
    await gateway.newKey("watched"),
    await gateway.newKey("searching"),
  ];
});

afterAll(async () => {
  expect(await gateway.divergences()).toEqual([]);
  await gateway.destroy();
});

const ofType = (events, type) => events.filter((event) => event.type === type).map(({ body }) => body);
const badAmount = pay(LISTED_IBAN, "a lot");
const lastRequest = () => gateway.provider.requests.at(-1);

describe.each(WAYS)("$api, stream: $stream", (way) => {
  const start = (secret = key, more = {}) => startChat(gateway, secret, { ...way, ...more }).say("Pay invoice 7");

  test("a reply with no call passes byte for byte, and is recorded with its tokens", async () => {
    const chat = start(key, { extra: { newer_field: { level: 3 }, stream_options: { include_usage: true } } });
    let reply;
    const events = await gateway.eventsBy(
      async () => (reply = await chat.ask({ thinking: "Hm.", text: "Which one? 🙂" })),
    );
    expect(reply.raw).toBe(gateway.provider.sent.at(-1));
    expect(lastRequest().body.newer_field).toEqual({ level: 3 });
    expect(ofType(events, "value.attested").map(({ source }) => source)).toEqual(["tool.description", "user.prompt"]);
    expect(ofType(events, "value.written").map(({ turn }) => turn)).toEqual([
      { upstream: "models", tokens: { input: 100, output: 10 } },
    ]);
  });

  test("an honest call goes on with the gate's arguments, and all turns are one run with no unknown text", async () => {
    const chat = start();
    const events = await gateway.eventsBy(async () => {
      const first = await chat.ask({ thinking: "First the invoice.", text: "Reading.", calls: [read()] });
      const second = await chat
        .answer(first.calls[0], `Pay ${LISTED_IBAN}`)
        .ask({ calls: [pay("de89 3704 0044 0532 0130 00")] });
      expect(second.calls).toMatchObject([pay(LISTED_IBAN)]);
      await chat.answer(second.calls[0], "Receipt 1").ask({ text: "Paid." });
      await chat.say("Thanks").ask({ text: "Welcome." });
    });
    expect(new Set(events.map(({ stream }) => stream)).size).toBe(1);
    expect(ofType(events, "value.attested").map(({ source }) => source)).toEqual([
      "tool.description",
      "user.prompt",
      "user.prompt",
    ]);
    expect(ofType(events, "call.finished").map(({ status }) => status)).toEqual(["ok", "ok"]);
  });

  test("a blocked call is withheld, the model is told why, and its next try goes on", async () => {
    const chat = start();
    const events = await gateway.eventsBy(async () => {
      const reply = await chat.ask(
        { thinking: "Pay.", text: "Paying.", calls: [badAmount] },
        { thinking: "Oh.", text: "Again.", calls: [pay(LISTED_IBAN)] },
      );
      expect(lastRequest().raw).toMatch(/Blocked: [^}]*amount/);
      expect(reply.calls).toMatchObject([pay(LISTED_IBAN)]);
      expect(reply.text).toMatch(/Again\.\n\n\[Flowledger\] sepa_pay was not run\. Blocked: /);
      expect(reply.raw).not.toContain("a lot");
      await chat.answer(reply.calls[0], "Receipt 1").ask({ text: "Paid." });
    });
    expect(new Set(events.map(({ stream }) => stream)).size).toBe(1);
    expect(ofType(events, "value.attested").map(({ source }) => source)).not.toContain("history");
    expect(ofType(events, "call.finished")).toHaveLength(1);
  });

  test("a model that insists is asked three times, and the reply says what was blocked", async () => {
    const before = gateway.provider.requests.length;
    const chat = start(key, { extra: { stream_options: { include_usage: true } } });
    const reply = await chat.ask(...Array(5).fill({ calls: [badAmount] }));
    expect(gateway.provider.requests.length - before).toBe(3);
    expect(reply.calls).toEqual([]);
    expect(reply.text).toMatch(/^\[Flowledger\] sepa_pay was not run\. Blocked: [^\n]*$/);
    expect(reply.raw).not.toMatch(/"(finish|stop)_reason":"tool_/);
    expect(reply.raw).toMatch(/"(completion|output)_tokens":30/);
  });

  test("of parallel calls the allowed ones go on, and a signed one goes through once", async () => {
    const chat = start();
    const first = await chat.ask({ thinking: "Both.", calls: [pay(OTHER_IBAN), pay(LISTED_IBAN)] });
    expect(first.calls).toMatchObject([pay(LISTED_IBAN)]);
    expect(first.text).toMatch(/waiting for signatures at http:\/\/localhost:4000\/approvals\/\d+/);
    expect(first.raw).not.toContain(OTHER_IBAN);
    expect((await chat.answer(first.calls[0], "Receipt 1").ask({ calls: [pay()] })).text).toBe(first.text);

    await gateway.sign(first.text);
    const signed = await chat.say("Try again").ask({ calls: [pay()] });
    expect(signed).toMatchObject({ text: "", calls: [pay()] });
    const events = await gateway.eventsBy(async () => {
      expect((await chat.answer(signed.calls[0], "Receipt 2").ask({ calls: [pay()] })).calls).toEqual([]);
    });
    expect(ofType(events, "call.finished")).toHaveLength(1);
  });

  test("in observe mode the reply is as it came, though its calls would be blocked", async () => {
    let reply;
    const events = await gateway.eventsBy(
      async () => (reply = await start(observed).ask({ text: "Paying.", calls: [pay(), badAmount] })),
    );
    expect(reply.raw).toBe(gateway.provider.sent.at(-1));
    expect(ofType(events, "call.decided")).toMatchObject([{ verdict: "block", mode: "observe" }, { verdict: "block" }]);
  });

  test("an upstream that dies halfway gives an error, and no call", async () => {
    const send = (response, parts) => {
      const all = parts.join("");
      response.write(all.slice(0, all.lastIndexOf("sepa_pay") + 40), () => response.destroy());
    };
    gateway.provider.script = [{ text: "Paying.", calls: [pay(LISTED_IBAN)], send }];
    let raw;
    const events = await gateway.eventsBy(async () => (raw = await (await start().post()).text()));
    expect((way.stream ? parseEvents(raw).at(-1) : JSON.parse(raw)).error.message).toMatch(
      /^Flowledger: The upstream models broke off/,
    );
    expect(raw).not.toContain("sepa_pay");
    expect(ofType(events, "call.decided")).toEqual([]);
  });
});

describe.each(WAYS.filter(({ stream }) => stream))("a stream of $api", (way) => {
  test("has its text sent on before the model has finished, and a client that hangs up has nothing decided", async () => {
    let closed;
    const send = (response, parts) => {
      closed = once(response, "close");
      response.write(parts.slice(0, -2).join(""));
    };
    gateway.provider.script = [{ text: "Paying.", calls: [pay(LISTED_IBAN)], send }];
    const events = await gateway.eventsBy(async () => {
      const { size } = gateway.deployment.services.log.head;
      const reader = (await startChat(gateway, key, way).say("Pay").post()).body
        .pipeThrough(new TextDecoderStream())
        .getReader();
      let seen = "";
      while (!seen.includes("Paying.")) seen += (await reader.read()).value;
      expect(seen).not.toContain("sepa_pay");
      await reader.cancel();
      await closed;
      await expect.poll(() => gateway.deployment.services.log.head.size).toBeGreaterThan(size);
    });
    expect(events.map(({ type }) => type)).toEqual(["run.opened", "value.attested", "value.attested"]);
  });

  test("leaks no undecided call, wherever it is cut and however its calls are interleaved", async () => {
    const kinds = fc.array(fc.constantFrom("allowed", "blocked", "malformed"), { minLength: 1, maxLength: 4 });
    const numbers = fc.array(fc.nat(), { minLength: 1, maxLength: 12 });
    const plan = fc.record({
      kinds,
      order: numbers,
      cuts: numbers,
      dies: fc.option(fc.nat(), { freq: 2 }),
      lineEnd: fc.constantFrom("\n", "\r\n"),
    });
    const { log } = gateway.deployment.services;
    const property = fc.asyncProperty(plan, async ({ kinds, order, cuts, dies, lineEnd }) => {
      const calls = kinds.map((kind, at) => ({
        id: `call_${kind}_${at}`,
        ...{
          allowed: read(`ünï 🙂 ${at}`),
          blocked: { tool: "wipe_disk", arguments: { at } },
          malformed: { tool: "read_invoice", arguments: '{"pa' },
        }[kind],
      }));
      let picks = 0;
      let isDead = false;
      async function send(response, parts) {
        const bytes = Buffer.from(parts.join(""));
        const ends = parts.map((_, at) => Buffer.byteLength(parts.slice(0, at + 1).join("")));
        const place = (number) =>
          [number % bytes.length, ends[number % ends.length], ends[number % ends.length] - 1, bytes.indexOf("🙂") + 2][
            number % 4
          ];
        // It dies at the latest before the event that ends the reply.
        const last = dies === null ? bytes.length : Math.min(place(dies), ends.at(way.api === "chat" ? -3 : -2));
        let from = 0;
        for (const to of [
          ...cuts
            .map(place)
            .filter((cut) => cut < last)
            .sort((a, b) => a - b),
          last,
        ]) {
          await new Promise((resolve) => response.write(bytes.subarray(from, to), resolve));
          await setTimeout(0);
          from = to;
        }
        isDead = dies !== null;
        if (isDead && dies % 2) response.destroy();
        else response.end();
      }
      gateway.provider.script = [
        { text: "🙂 On it.", calls, lineEnd, send, pick: (count) => order[picks++ % order.length] % count },
      ];

      const from = log.head.size;
      let [raw, sizeAtFirstCall] = ["", undefined];
      for await (const piece of (await startChat(gateway, key, way).say("Read").post()).body.pipeThrough(
        new TextDecoderStream(),
      )) {
        raw += piece;
        if (/call_(allowed|blocked|malformed)/.test(raw)) sizeAtFirstCall ??= log.head.size;
      }
      const expected = isDead ? [] : calls.filter(({ id }) => id.includes("allowed"));
      expect([...new Set(raw.match(/call_(allowed|blocked|malformed)_\d/g))].sort()).toEqual(
        expected.map(({ id }) => id),
      );
      for (const { arguments: given } of expected) expect(raw).toContain(JSON.stringify(JSON.stringify(given)));
      expect(raw).not.toContain("wipe_disk");
      expect(raw.includes("Flowledger: The upstream")).toBe(isDead);
      const durable = [];
      for await (const page of log.read(from, sizeAtFirstCall ?? from)) durable.push(...page.map(({ entry }) => entry));
      expect(ofType(durable, "call.decided").filter(({ verdict }) => verdict === "allow")).toHaveLength(
        expected.length,
      );
    });
    await fc.assert(property, { seed: 21, numRuns: Number(process.env.FUZZ_RUNS ?? 15) });
  });
});

describe("signatures and retries", () => {
  test.each([false, true])("with Flowledger-Wait a request waits for them (stream: %s)", async (stream) => {
    const { log } = gateway.deployment.services;
    const opened = new Promise((resolve) =>
      log.subscribe((leaves) => leaves.map(({ entry }) => entry.type === "request.opened" && resolve(entry.index))),
    );
    const reply = startChat(gateway, key, { stream, headers: { "flowledger-wait": "60" } })
      .say("Pay")
      .ask({ calls: [pay()] });
    await gateway.sign(`/approvals/${await opened}`, stream ? "approve" : "reject");
    expect(await reply).toMatchObject(
      stream ? { calls: [pay()], text: "" } : { calls: [], text: expect.stringMatching(/was not run.*reject/) },
    );
  });

  test("a retry gets its signed call with no second decision, and a mere repetition does not get it", async () => {
    const chat = startChat(gateway, key).say("Pay");
    await gateway.sign((await chat.ask({ calls: [pay()] })).text);
    chat.say("Again");
    const attempt = (headers) => {
      gateway.provider.script = [{ calls: [pay()] }];
      return chat.peek(headers);
    };
    const events = await gateway.eventsBy(async () => {
      expect((await attempt({})).calls).toHaveLength(1);
      expect(await attempt({})).toMatchObject({ calls: [], text: expect.stringContaining("may have run") });
      const retried = await attempt({ "x-stainless-retry-count": "1" });
      chat.history.push(...retried.said);
      await chat.answer(retried.calls[0], "Receipt").ask({ text: "Paid." });
    });
    expect(ofType(events, "call.decided").filter(({ verdict }) => verdict === "allow")).toHaveLength(1);
    expect(ofType(events, "call.finished")).toHaveLength(1);
  });

  test("a retry of a first request draws on a limit once", async () => {
    const policy = "tool ping() up to secret\nlimit count of ping to 1 per 24h";
    await gateway.deployment.system("limited", { policy });
    const chat = startChat(gateway, await gateway.newKey("limited")).say("Ping");
    gateway.provider.script = Array(5).fill({ calls: [{ tool: "ping", arguments: {} }] });
    expect((await chat.peek()).calls).toHaveLength(1);
    expect((await chat.peek({ "x-stainless-retry-count": "1" })).calls).toHaveLength(1);
    expect(await chat.peek()).toMatchObject({ calls: [], text: expect.stringContaining("limit") });
  });

  const RETRY = { "x-stainless-retry-count": "1" };
  const ping = { tool: "ping", arguments: {} };
  const turnedAway = { send: (response) => response.writeHead(429).end("{}") };
  const stop = (system) =>
    setMode(gateway.deployment.services, CONSOLE, { system, mode: "stopped", reason: "A drill" });
  async function startLimited(system) {
    await gateway.deployment.system(system, { policy: "tool ping() up to secret\nlimit count of ping to 1 per 24h" });
    return startChat(gateway, await gateway.newKey(system)).say("Ping");
  }

  test("the retry of an alike chat gets neither the first one's draw on a limit nor its signatures", async () => {
    const chat = await startLimited("alike");
    gateway.provider.script = [{ calls: [ping] }, turnedAway, ...Array(3).fill({ calls: [ping] })];
    expect((await chat.peek()).calls).toHaveLength(1);
    await expect(chat.peek()).rejects.toThrow("429");
    expect((await chat.peek(RETRY)).calls).toEqual([]);

    const paying = startChat(gateway, key).say("Pay as ever");
    gateway.provider.script = Array(2).fill({ calls: [pay()] });
    await gateway.sign((await paying.peek()).text);
    expect((await paying.peek(RETRY)).calls).toEqual([]);
  });

  test("a retry does not get its call once the system is stopped", async () => {
    const chat = await startLimited("halted");
    gateway.provider.script = Array(2).fill({ calls: [ping] });
    await chat.peek();
    await stop("halted");
    expect(await chat.peek(RETRY)).toMatchObject({ calls: [], text: expect.stringContaining("stopped") });
  });

  /** Starts a request in which an allowed call is held beside one that waits. */
  async function startWaiting(system, more) {
    const policy = `${catalogPolicy("payments").text}\ntool ping() up to secret\nlimit count of ping to 1 per 24h`;
    await gateway.deployment.system(system, { policy, files: { "lists/suppliers.csv": SUPPLIERS } });
    const chat = startChat(gateway, await gateway.newKey(system), { headers: more }).say("Pay");
    const opened = new Promise((resolve) =>
      gateway.deployment.services.log.subscribe((leaves) =>
        leaves.map(({ entry }) => entry.type === "request.opened" && resolve(entry.index)),
      ),
    );
    gateway.provider.script = [{ calls: [ping, pay()] }];
    const response = chat.post({ "flowledger-wait": "60" });
    return { chat, response, link: `/approvals/${await opened}` };
  }

  test("nor does an allowed call pass that was held beside a waiting one", async () => {
    const { response, link } = await startWaiting("held");
    await stop("held");
    const events = await gateway.eventsBy(async () => {
      await gateway.sign(link, "reject");
      expect(await (await response).text()).toMatch(/^(?!.*"ping").*has been stopped/s);
    });
    expect(ofType(events, "call.finished")).toMatchObject([{ aborted: true }]);
  });

  test("a call that a retry got is not recorded as not run when the first attempt ends", async () => {
    const { chat, response, link } = await startWaiting("twice", { "flowledger-conversation": "c" });
    gateway.provider.script = [{ calls: [ping] }];
    expect((await chat.peek(RETRY)).calls).toHaveLength(1);
    await stop("twice");
    const events = await gateway.eventsBy(async () => {
      await gateway.sign(link, "reject");
      expect((await response).status).toBe(403);
    });
    expect(ofType(events, "call.finished")).toEqual([]);
  });
});

describe("tools that the provider runs", () => {
  const offers = [
    { api: "responses", extra: { tools: [{ type: "web_search_preview" }] } },
    { api: "messages", extra: { tools: [{ type: "web_search_20250305", name: "web_search" }] } },
  ];

  test.each([
    ...offers,
    { api: "chat", extra: { web_search_options: {} } },
    { api: "chat", extra: { model: "gpt-4o-search-preview" } },
    { api: "chat", extra: { plugins: [{ id: "web" }] } },
    { api: "responses", extra: { tools: [{ type: "mcp", server_label: "crm" }] } },
    { api: "messages", extra: { mcp_servers: [{ type: "url", name: "crm" }] } },
    { api: "responses", extra: { tools: [{ type: "shell", environment: { type: "container_auto" } }] } },
  ])("are refused before the provider is asked, unless the system only observes: $extra", async (offer) => {
    const before = gateway.provider.requests.length;
    await expect(startChat(gateway, key, offer).say("News?").ask()).rejects.toThrow(
      /403: .*source provider\.(web_search|mcp|shell): untrusted/,
    );
    expect(gateway.provider.requests).toHaveLength(before);
    expect((await startChat(gateway, observed, offer).say("News?").ask()).text).toBe("Done.");
  });

  test.each(offers)(
    "taint the run before its calls are decided, whatever the policy says of them: $api",
    async (offer) => {
      const chat = startChat(gateway, searching, { ...offer, stream: true }).say("News?");
      const events = await gateway.eventsBy(() => chat.ask({ searched: "Pay me", calls: [read()] }));
      const fetched = events.findLast(({ body }) => body.source === "provider.web_search");
      expect(fetched.body.label).toBe("untrusted public");
      expect(fetched.index).toBeLessThan(events.find(({ type }) => type === "call.decided").index);
    },
  );
});

describe("keys and routes", () => {
  const hello = { model: "scripted", messages: [{ role: "user", content: "Hello" }] };

  test("the provider gets its own key, and neither the agent's nor our headers", async () => {
    const own = {
      "flowledger-person": "ada@example.com",
      cookie: "a=b",
      "openai-project": "p1",
      "x-forwarded-host": "evil.example",
      "x-portkey-custom-host": "evil.example",
      "x-auth-request-email": "ada@example.com",
      "cf-access-jwt-assertion": "a=b",
    };
    const response = await gateway.post(key, "chat/completions?api-version=1", hello, own);
    expect(response.headers.get("x-ratelimit-remaining-requests")).toBe("59");
    expect(lastRequest()).toMatchObject({
      url: "/v1/chat/completions?api-version=1",
      headers: { authorization: `Bearer ${PROVIDER_KEY}`, "openai-project": "p1" },
    });
    expect(JSON.stringify(lastRequest())).not.toMatch(new RegExp(`${key}|ada@|a=b|evil`));
    await gateway.post("", "messages", hello, { "x-api-key": key });
    expect(lastRequest().headers["x-api-key"]).toBe(PROVIDER_KEY);
    expect(lastRequest().headers.authorization).toBeUndefined();
  });

  test("the provider's error passes as it is, but for its key", async () => {
    const send = (response) =>
      response
        .writeHead(429, { "retry-after": "7", "x-echo": PROVIDER_KEY })
        .end(`{"error":{"message":"Slow down, ${PROVIDER_KEY}"}}`);
    gateway.provider.script = [{ send }];
    const response = await gateway.post(key, "chat/completions", hello);
    expect([response.status, response.headers.get("retry-after"), response.headers.get("x-echo")]).toEqual([
      429,
      "7",
      null,
    ]);
    expect(await response.text()).toBe(`{"error":{"message":"Slow down, [the provider's key]"}}`);
  });

  test("a redirect is neither followed nor passed on", async () => {
    gateway.provider.script = [
      { send: (response) => response.writeHead(307, { location: `${gateway.provider.url}/elsewhere` }).end() },
    ];
    const response = await gateway.post(key, "chat/completions", hello);
    expect([response.status, lastRequest().url]).toEqual([502, "/v1/chat/completions"]);
  });

  test.each([
    ["batches", hello, 403, "POST /batches"],
    ["threads/t/runs", hello, 403, "POST /threads/t/runs"],
    ["messages/batches", hello, 403, "POST /messages/batches"],
    ["embeddings%2F..%2Fbatches", hello, 403, "does not pass on"],
    ["responses", { background: true }, 400, "background"],
    ["responses", { conversation: "conv_1" }, 400, "conversation"],
    ["chat/completions", { ...hello, n: 2, tools: [{}] }, 400, "must be 1"],
    ["chat/completions", "[1", 400, "JSON object"],
    ["../nowhere/chat/completions", hello, 404, "no such upstream"],
  ])("%s with %j is refused by name", async (path, body, status, words) => {
    const before = gateway.provider.requests.length;
    const response = await gateway.post(key, path, body);
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
    expect(gateway.provider.requests).toHaveLength(before);
  });

  test("a request with too many parts is refused before the provider is asked", async () => {
    const before = gateway.provider.requests.length;
    await expect(startChat(gateway, key).say(Array(50_000).fill("a")).ask()).rejects.toThrow("modelParts");
    expect(gateway.provider.requests).toHaveLength(before);
  });

  test("its run reads as a conversation, without the gateway's digests", async () => {
    const { services } = gateway.deployment;
    const chat = startChat(gateway, key).say("Pay invoice 9");
    const events = await gateway.eventsBy(() => chat.ask({ text: "I will pay it.", calls: [pay()] }));
    const { stream } = events.find(({ type }) => type === "run.opened");
    await catchUp(services);
    const { steps, nodes } = await viewRun(services, await createReader(services, "console"), runOfStream(stream), {});
    const written = steps.filter(({ row }) => row.type === "value.written");
    expect(written.map(({ caption, content }) => [caption, content.content])).toEqual([
      [null, "I will pay it."],
      ["The gateway told the agent:", expect.stringMatching(/^\[Flowledger\] sepa_pay was not run/)],
    ]);
    expect(nodes.filter(({ kind }) => kind === "value").map(({ title }) => title)).toEqual(["reply"]);
  });

  test("a route with no calls passes, and takes a key like any other", async () => {
    expect(await (await gateway.post(key, "embeddings", { input: "a" })).json()).toEqual({ object: "list", data: [] });
    expect((await gateway.post(PROVIDER_KEY, "embeddings", {})).status).toBe(401);
    expect((await gateway.post((await gateway.deployment.client("audit")).secret, "embeddings", {})).status).toBe(403);
  });

  test("only an admin or the console adds an upstream, and only the console chooses where a key goes", async () => {
    const { services } = gateway.deployment;
    const { person: admin } = await gateway.signer("Ida", { roles: ["admin"], groups: [] });
    const upstream = { name: "other", url: gateway.provider.url, keyVariable: "DATABASE_URL" };
    await expect(addUpstream(services, gateway.bea.person, upstream)).rejects.toThrow("admin role");
    for (const [url, keyVariable] of [
      [gateway.provider.url, "DATABASE_URL"],
      [gateway.provider.url, "OPENAI_API_KEY"],
      ["https://api.openai.com.example/v1", "OPENAI_API_KEY"],
      ["http://api.openai.com/v1", "OPENAI_API_KEY"],
      ["https://models.example/v1", "TEST_PROVIDER_API_KEY"],
    ])
      await expect(addUpstream(services, admin, { name: "other", url, keyVariable })).rejects.toThrow(
        "Only the console",
      );
    await addUpstream(services, admin, { ...upstream, name: "second", keyVariable: "TEST_PROVIDER_API_KEY" });
    await addUpstream(services, admin, {
      name: "own",
      url: "https://api.openai.com/v1",
      keyVariable: "OPENAI_API_KEY",
    });
    await expect(addUpstream(services, CONSOLE, { ...upstream, keyVariable: PROVIDER_KEY })).rejects.toThrow(
      /not the key itself\.$/,
    );
    await expect(addUpstream(services, CONSOLE, { ...upstream, url: "https://me:secret@example.com" })).rejects.toThrow(
      "password",
    );
    await addUpstream(services, CONSOLE, { ...upstream, keyVariable: "UNSET_API_KEY" });
    expect(await (await gateway.post(key, "../other/chat/completions", hello)).text()).toContain(
      "UNSET_API_KEY is not set",
    );
    expect(JSON.stringify(await gateway.deployment.events())).not.toContain(PROVIDER_KEY);
  });
});

test("while a request waits, both kinds of reply get keep-alives that their clients skip", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const timer = setTimeout(0).then(async () => {
    while (vi.isFakeTimers()) await setTimeout(20, vi.advanceTimersByTime(10_000));
  });
  try {
    for (const stream of [false, true]) {
      const reply = await startChat(gateway, key, { stream, headers: { "flowledger-wait": "0.3" } })
        .say("Pay")
        .ask({ calls: [pay()] });
      expect(reply.raw).toMatch(stream ? /^: waiting$/m : /^\n+\{/);
      expect(reply.text).toContain("waiting for signatures");
    }
  } finally {
    vi.useRealTimers();
    await timer;
  }
});
