import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startServer } from "./cli.testing.ts";

export const INVITE_LINK = /http:\/\/localhost:\d+\/invite\S+/;

/** Follows an invite link as its reader would, and ends on the first page behind it. */
export async function signIn(page, link, name = "Test Auditor") {
  await page.goto(link);
  if (!page.url().includes("/invite")) return;
  const answers = { Name: name, Email: `${name.toLowerCase().replaceAll(" ", ".")}@example.com` };
  for (const [label, answer] of Object.entries(answers)) {
    const field = page.getByLabel(label, { exact: true });
    if (await field.isVisible()) await field.fill(answer);
  }
  await page.getByRole("button", { name: "Accept invite" }).click();
  await page.waitForURL((url) => !url.pathname.startsWith("/invite"));
}

/** `flowledger demo` on a folder of its own, with the cookies of a browser that followed its link. */
export async function startDemo(browser) {
  const place = { folder: await mkdtemp(join(tmpdir(), "flowledger-demo-")) };
  const server = await startServer(place, { command: "demo", ready: INVITE_LINK });
  const stop = async () => {
    await server.stop();
    await rm(place.folder, { recursive: true, force: true });
  };
  try {
    const context = await browser.newContext();
    const page = await context.newPage();
    await signIn(page, INVITE_LINK.exec(server.output.stdout)[0]);
    // The worker reads the history after the link is printed, and raises its findings last.
    const findings = async () => (await page.request.get(`${server.url}/findings?q=finding:no-outcome`)).text();
    await expect.poll(findings, { timeout: 120_000 }).toContain('id="row-');
    const storageState = await context.storageState();
    await context.close();
    return { url: server.url, place, storageState, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
