import { expect, expectAccessible, test } from "./browser.testing.ts";

const pageWith = (last) => `<!doctype html><html lang="en"><title>Rows</title>
<style>@media (prefers-color-scheme: dark) { .dim { color: #ddd } }</style>
<main><h1>Rows</h1>${"<p>A row</p>".repeat(9)}${last}</main>`;

test("the check of accessibility finds the one row that differs, in either scheme", async ({ page }) => {
  await page.setContent(pageWith(""));
  await expectAccessible(page);
  for (const [last, found] of [
    ['<div style="background: #222"><p>A row</p></div>', /color-contrast/],
    ['<p class="dim">A row</p>', /in dark.*color-contrast/s],
    ["<button></button>", /button-name/],
  ]) {
    await page.setContent(pageWith(last));
    await expect(expectAccessible(page)).rejects.toThrow(found);
  }
});
