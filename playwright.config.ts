import { defineConfig } from "@playwright/test";
import { findChromium } from "./cli/setup/browser.js";

/** Keeps the browser from contacting anything of its own accord. */
export const LAUNCH_OPTIONS = {
  executablePath: findChromium(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  // Each worker starts a demo server of its own, which its specs share.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    launchOptions: LAUNCH_OPTIONS,
    screenshot: "only-on-failure",
  },
});
