import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run, succeeds } from "./run.js";

/** The headless shell is the same engine without the windows, which take most of the time of a short test. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

/** The system's Chromium, or the one that `CHROMIUM` names. Without one, Playwright uses its own. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Debian's package where we may install it, since Playwright's own download does not work on every network. */
export async function ensureBrowser() {
  const { chromium } = await import("@playwright/test");
  if (findChromium() || existsSync(chromium.executablePath())) return;
  const mayInstall = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  if (mayInstall && succeeds("apt-get", "update") && succeeds("apt-get", "install", "-y", "chromium-headless-shell"))
    return;
  run("npx", "playwright", "install", "chromium");
}
