import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { signOutEverywhere } from "../people/grants.ts";
import { invite } from "../people/invite.ts";
import { newPerson } from "../people/people.testing.ts";
import { browserOf } from "./browser.testing.ts";
import { identityProvider } from "./identity-provider.ts";
import { startProvider } from "./provider.testing.ts";

let deployment;
let services;
let provider;

beforeAll(async () => {
  [deployment, provider] = await Promise.all([testDeployment(), startProvider()]);
  services = deployment.services;
  provider.serve(services.publicUrl);
  for (const [name, value] of Object.entries(provider.env)) vi.stubEnv(name, value);
}, 120_000);
afterAll(async () => {
  vi.unstubAllEnvs();
  provider.stop();
  await deployment.destroy();
});

const start = (browser, more = {}) =>
  browser.send("/auth/sign-in/social", { provider: "oidc", callbackURL: "/approvals/7", ...more });

async function signInAs(claims, more = {}) {
  provider.claims = claims;
  const browser = browserOf(deployment);
  const back = await browser.send(await provider.authorize((await (await start(browser, more)).json()).url));
  return { browser, landing: back.headers.get("location"), viewer: await browser.viewer() };
}

test("someone who has joined is signed in by their verified address, in any letter case", async () => {
  const { person, email } = await newPerson(services);
  const { browser, landing, viewer } = await signInAs({ email: email.toUpperCase(), email_verified: true });
  expect(landing).toBe("/approvals/7");
  expect(viewer.login).toMatchObject({ person, via: "oidc" });

  await signOutEverywhere(services, CONSOLE, person);
  expect(await browser.viewer()).toBeUndefined();
  expect((await signInAs({ email, email_verified: true })).viewer.person).toBe(person);
});

test("one account at the provider is whoever its address says now, and never who it was before", async () => {
  const { person, email } = await newPerson(services);
  expect((await signInAs({ email, email_verified: true })).viewer.person).toBe(person);
  expect((await signInAs({ email: "moved@example.com", email_verified: true })).viewer).toBeUndefined();
});

test("an invite that is made out to an address is accepted by signing in", async () => {
  await invite(services, CONSOLE, { roles: ["operator"], email: "new@example.com" });
  const { viewer } = await signInAs({ email: "new@example.com", email_verified: true, name: "Noor Haddad" });
  expect(viewer).toMatchObject({ name: "Noor Haddad", access: [{ to: { role: "operator" } }] });
});

test("nobody else gets in, whatever they ask for, and an open invite is not theirs", async () => {
  await invite(services, CONSOLE, { roles: ["admin"] });
  const { size } = services.log.head;
  const stranger = await signInAs({ email: "stranger@example.com", email_verified: true }, { requestSignUp: true });
  expect(stranger).toMatchObject({ landing: "/sign-in?error=signup_disabled", viewer: undefined });
  expect(services.log.head.size).toBe(size);
});

test.each([false, undefined])("an address whose verification is %s signs nobody in", async (verified) => {
  const { email } = await newPerson(services);
  const attempt = await signInAs({ email, email_verified: verified });
  expect(attempt).toMatchObject({ landing: "/sign-in?error=email_not_found", viewer: undefined });
});

test("the provider's answer works only in the browser that asked", async () => {
  provider.claims = { email: (await newPerson(services)).email, email_verified: true };
  const [browser, victim] = [browserOf(deployment), browserOf(deployment)];
  const back = await provider.authorize((await (await start(browser)).json()).url);
  expect((await victim.send(back)).headers.get("location")).toMatch("/sign-in?error=");
  expect(await victim.viewer()).toBeUndefined();
});

test("it returns to no other site, and takes no token that a client presents", async () => {
  const browser = browserOf(deployment);
  await browser.send("/auth/passkey/challenge", {});
  expect((await start(browser, { callbackURL: "https://evil.example/" })).status).toBe(403);
  expect((await start(browser, { idToken: { token: "a.b.c" } })).status).toBe(400);
});

test.each([
  ["FLOWLEDGER_OIDC_CLIENT_ID", "", "needs both"],
  ["FLOWLEDGER_OIDC_ISSUER", "http://id.example.com", "https URL"],
])("%s=%j is refused by name", (name, value, message) => {
  vi.stubEnv(name, value);
  expect(identityProvider).toThrow(message);
  vi.stubEnv(name, provider.env[name]);
});
