import { watchConsole } from "./browser.testing.ts";
import { flowledger } from "./cli.testing.ts";

/** Runs a command that prints one line, and returns it. */
export async function printed(place, ...args) {
  const { status, stdout, stderr } = await flowledger(place, args);
  if (status !== 0) throw new Error(`flowledger ${args[0]} exited with ${status}: ${stderr}`);
  return stdout.trim();
}

/** Another browser, on another machine. */
export async function newDevice(browser, consoleErrors) {
  const context = await browser.newContext();
  watchConsole(context, consoleErrors);
  return context.newPage();
}

/** Gives a page's machine an authenticator that verifies its user, and returns the way to unplug it. */
export async function plugInAuthenticator(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return () => session.send("WebAuthn.removeVirtualAuthenticator", { authenticatorId });
}

/** Opens a page, and waits until its buttons work. */
export async function visit(page, url) {
  await page.goto(url);
  await page.waitForFunction(() =>
    [...document.querySelectorAll("button")].every((button) => Object.keys(button).length > 0),
  );
}

export async function accept(page, link, fields = {}) {
  await visit(page, link);
  for (const [label, text] of Object.entries(fields)) await page.getByLabel(label).fill(text);
  await page.getByRole("button", { name: "Accept invite" }).click();
  await page.waitForURL((url) => !url.pathname.startsWith("/invite"));
}

/** Presses a button that asks once more, and says yes. */
export async function confirm(within, verb) {
  await within.getByRole("button", { name: verb, exact: true }).click();
  await within.getByRole("button", { name: /^Yes/ }).click();
}
