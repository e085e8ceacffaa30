// Makes docs/images/ from the demo: `npm run screenshots`.
import { fileURLToPath } from "node:url";
import { chromium, type Page } from "@playwright/test";
import sharp from "sharp";
import { LAUNCH_OPTIONS } from "../playwright.config.ts";
import { startDemo } from "./demo.testing.ts";

const IMAGES = new URL("../docs/images/", import.meta.url);

async function openFirst(page: Page, path: string, link: string): Promise<void> {
  await page.goto(path);
  await page.goto((await page.locator(link).first().getAttribute("href")) ?? path);
}

/** How to reach each picture's page. */
const PICTURES: Record<string, (page: Page) => Promise<unknown>> = {
  overview: (page) => page.goto("/"),
  trust: (page) => page.goto("/trust"),
  calls: (page) => page.goto("/calls?q=tool:sepa_pay&row=first"),
  async blocked(page) {
    await openFirst(page, "/calls?q=check:hard-rule", "a[aria-label^=Open]");
    await page.getByText("Proof verified in your browser").waitFor();
  },
  approval: (page) => openFirst(page, "/", "main a[href^='/approvals/']"),
};

const browser = await chromium.launch(LAUNCH_OPTIONS);
const demo = await startDemo(browser);
try {
  const page = await browser.newPage({
    baseURL: demo.url,
    storageState: demo.storageState,
    viewport: { width: 1440, height: 900 },
  });
  for (const [name, reach] of Object.entries(PICTURES)) {
    await reach(page);
    await page.evaluate("document.fonts.ready");
    const file = fileURLToPath(new URL(`${name}.png`, IMAGES));
    await sharp(await page.screenshot())
      .png({ palette: true, dither: 0 })
      .toFile(file);
  }
} finally {
  await browser.close();
  await demo.stop();
}
