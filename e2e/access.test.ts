import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { DemoClock } from "../cli/demo/clock.ts";
import { HISTORY_DAYS, writeHistory } from "../cli/demo/history.ts";
import { PAYABLES } from "../cli/demo/payables-agent.ts";
import { runServer } from "../cli/server/run-server.ts";
import { EMBEDDED } from "../db/database.testing.ts";
import { POLICY_PATH } from "../flow/change/tree.ts";
import { CONSOLE } from "../flow/events/scalars.ts";
import { createApp } from "../gate-worker/core/api/app.ts";
import { revokeGrant } from "../gate-worker/governance/people/grants.ts";
import { newPerson } from "../gate-worker/governance/people/people.testing.ts";
import { loadLogins } from "../gate-worker/governance/sign-in/login.ts";
import { createSystem } from "../gate-worker/governance/systems.ts";
import { FEATURES } from "../gate-worker/server/features.ts";
import { actionRequest, builtPages, routesInTree, serverRoutes } from "./access-doors.testing.ts";
import { eventsFrom, findSamples } from "./access-samples.testing.ts";
import { ACTIONS, OPEN_ROUTES, PAGES, PEOPLE } from "./access-table.testing.ts";
import { builtActions } from "./built-actions.testing.ts";

/** Of the demo's content: an IBAN, a supplier, an invoice. */
const CONTENT = /DE\d{20}|Nordwind|Fjordlys|Kestrel|NO-2291/;

const STRANGERS = ["nobody", "no role", "outsider"];

const { folder, destroy } = await EMBEDDED.place();
const cookies = { nobody: "" };
const ids = {};
let services;
let samples;
let stop;
let stopped;

function serveHistory() {
  const clock = new DemoClock(HISTORY_DAYS);
  return new Promise((resolve, reject) => {
    stopped = runServer({
      folder,
      host: "127.0.0.1",
      port: 0,
      databaseUrl: undefined,
      clock: clock.now,
      prepare: async (services, url) => void (await writeHistory({ services, clock, url }, () => undefined)),
      until(services) {
        resolve(services);
        return new Promise((end) => (stop = end));
      },
    }).catch(reject);
  });
}

async function logIn(name, { revoked, ...offer }) {
  const { person } = await newPerson(services, { clearance: "secret", ...offer });
  if (revoked) await revokeGrant(services, CONSOLE, services.gate.governance.people.get(person).grants[0].given.index);
  const [cookie] = await (await loadLogins(services)).start(person, "invite");
  cookies[name] = cookie.split(";")[0];
  ids[name] = person;
}

async function eventsBy(who, attempt) {
  const { size } = services.log.head;
  await attempt(who);
  return (await eventsFrom(services, size)).filter(({ actor }) => actor === ids[who]);
}

beforeAll(async () => {
  vi.stubEnv("FLOWLEDGER_LOG", "silent");
  services = await serveHistory();
  const files = new Map([[POLICY_PATH, "source user.prompt: trusted internal\n"]]);
  await createSystem(services, CONSOLE, { name: "elsewhere", mode: "enforce", files });
  for (const [name, offer] of Object.entries(PEOPLE)) await logIn(name, offer);
  samples = await findSamples(services, ids.admin);
});

afterAll(async () => {
  stop?.();
  await stopped;
  await destroy();
});

function pathOf(route) {
  const path = route.replace(/^.*\]/, (dynamic) => samples[dynamic] ?? dynamic).replace(/:\w+(\{.*?\})?|\*/g, "0");
  if (path.includes("[")) throw new Error(`${route} needs a sample in access-samples.testing.ts.`);
  return path;
}

async function send(who, method, route, { headers = {}, body = undefined } = {}) {
  const request = {
    method,
    body,
    redirect: "manual",
    headers: { cookie: cookies[who], origin: services.publicUrl, ...headers },
  };
  const response = await fetch(services.publicUrl + pathOf(route), request);
  const redirect = response.headers.get("location") ?? response.headers.get("x-action-redirect") ?? "";
  return { status: response.status, toSignIn: redirect.startsWith("/sign-in"), text: await response.text() };
}

/** Tries a door as everyone, and checks who got in, and that nobody learnt what is not theirs. */
async function tryAsEveryone(allowed, knock) {
  const answers = {};
  for (const who of Object.keys(cookies)) answers[who] = await knock(who);
  const outcomeOf = ({ status, toSignIn }) => (toSignIn && "sign in") || (status === 403 && "refused") || "in";
  const expectedFor = (who) => (allowed.includes(who) && "in") || (who === "nobody" && "sign in") || "refused";
  const table = (cell) => Object.fromEntries(Object.keys(answers).map((who) => [who, cell(who)]));
  expect(table((who) => outcomeOf(answers[who]))).toEqual(table(expectedFor));

  for (const who of STRANGERS) expect(CONTENT.exec(answers[who].text)?.[0], `what ${who} is shown`).toBeUndefined();
  return answers;
}

test("the tables name every page, route handler and action, and nothing else", () => {
  const built = builtPages();
  expect(
    built.map((page) => page.split(" ")[1]),
    "a current build",
  ).toEqual(expect.arrayContaining(routesInTree()));
  expect(Object.keys(PAGES).sort()).toEqual(built.sort());
  expect(Object.keys(ACTIONS).sort()).toEqual(
    builtActions()
      .map(({ name }) => name)
      .sort(),
  );
});

test("the check for content finds it where it is shown", async () => {
  expect((await send("approver", "GET", "/approvals/[id]")).text).toMatch(CONTENT);
});

test.each(builtPages().filter((page) => page in PAGES))("%s", async (page) => {
  const [method, route] = page.split(" ");
  const answers = await tryAsEveryone(PAGES[page], (who) => send(who, method, route));
  // What an outsider asks for is not theirs to find, and a POST without its form is a bad request.
  const worst = (who) => (method === "GET" && who !== "outsider" ? 399 : 499);
  for (const who of PAGES[page]) expect(answers[who].status, who).toBeLessThanOrEqual(worst(who));
});

test.each(builtActions().filter(({ name }) => name in ACTIONS))("the action $name", async (action) => {
  const answers = await tryAsEveryone(ACTIONS[action.name], (who) =>
    send(who, "POST", action.page, actionRequest(action)),
  );
  for (const who of ACTIONS[action.name]) expect(answers[who].text).not.toContain("Server action not found");
});

describe("asked for something real, behind a door that they may pass", () => {
  const idIn = (route) => samples[route].split("/").at(-1);
  const act = (name, input) => {
    const action = builtActions().find((one) => one.name === name);
    return (who) => send(who, "POST", action.page, actionRequest(action, input()));
  };
  const reason = "An access test";
  const revealRequest = () => ({ fields: { request: idIn("/approvals/[id]"), why: reason } });
  const stop = () => ({ fields: { system: PAYABLES, mode: "stopped", reason } });

  test.each([
    [
      "reveal an event",
      "auditor",
      act("events/[index] reveal", () => ({ bound: [Number(idIn("/events/[index]"))], fields: { reason } })),
    ],
    [
      "note an event",
      "auditor",
      act("events/[index] note", () => ({ bound: [Number(idIn("/events/[index]"))], fields: { note: reason } })),
    ],
    ["reveal a request", "approver", act("approvals revealAction", revealRequest)],
    [
      "export a pack",
      "auditor",
      (who) => send(who, "POST", "/integrity/pack", { body: new URLSearchParams({ from: "2000-01-01" }) }),
    ],
    ["stop a system", "operator", act("settings/systems setModeAction", stop)],
  ])("no stranger can %s, and an %s can", async (_, entitled, attempt) => {
    for (const who of STRANGERS) expect(await eventsBy(who, attempt), who).toEqual([]);
    expect(await eventsBy(entitled, attempt)).not.toEqual([]);
  });
});

test("the server's own routes are listed as open, or take an API key and no login", async () => {
  const routes = serverRoutes(createApp({ ...services }, FEATURES));
  expect(routes).toEqual(expect.arrayContaining(OPEN_ROUTES));
  for (const route of routes.filter((one) => !OPEN_ROUTES.includes(one))) {
    for (const who of Object.keys(cookies)) {
      expect((await send(who, ...route.split(" "))).status, `${route} as ${who}`).toBe(401);
    }
  }
});

describe.each([
  { origin: "https://evil.example" },
  { origin: "http://localhost:1", "sec-fetch-site": "same-site" },
  { origin: "null", "sec-fetch-site": "cross-site" },
])("a request with %j", (headers) => {
  const refused = { status: 403, text: expect.stringContaining("another site") };

  test("reaches no action, even with the cookie of someone who may call it", async () => {
    for (const action of builtActions()) {
      const who = ACTIONS[action.name]?.[0] ?? "admin";
      expect(await send(who, "POST", action.page, actionRequest(action, { headers })), action.name).toMatchObject(
        refused,
      );
    }
  });

  test("posts to no page or route", async () => {
    const routes = [...builtPages(), ...OPEN_ROUTES.filter((route) => route.startsWith("POST"))];
    for (const route of routes) {
      const who = PAGES[route]?.[0] ?? "admin";
      expect(await send(who, "POST", route.split(" ")[1], { headers }), route).toMatchObject(refused);
    }
  });
});

// Another site can make a browser follow a link, cookie and all.
test("no GET writes an event in the viewer's name", async () => {
  await logIn("visitor", { ...PEOPLE.outsider, systems: undefined });
  const written = await eventsBy("visitor", async (who) => {
    for (const page of builtPages().filter((one) => one.startsWith("GET"))) await send(who, ...page.split(" "));
  });
  expect(written).toEqual([]);
});
