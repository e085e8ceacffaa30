import { expect, expectAccessible, expectFitsPhone, demoTest as test } from "./browser.testing.ts";

const card = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title, level: 2 }) });

async function openBlocked(page, check) {
  await page.goto(`/calls?${new URLSearchParams({ q: `system:purchasing check:${check}` })}`);
  await page.goto(await page.locator('tr[id^="row-"] a[href^="/events/"]').first().getAttribute("href"));
  return page.getByRole("main");
}

test("the policy's page shows what is used of each limit", async ({ page }) => {
  await page.goto("/policies/purchasing");
  const limits = card(page, "Limits");
  await expect(limits).toContainText("19,660.00 EUR of 20,000.00 EUR");
  await expect(limits).toContainText("4 of 50");
  await expectFitsPhone(page, "limits");
  await expectAccessible(page);
});

test("in the demo each control stops something, and a duplicate links the earlier call", async ({ page }) => {
  for (const [check, says] of [
    ["deny", "sanctioned.iban"],
    ["limit", "would exceed the limit on line"],
    ["require", "requires read_invoice to have succeeded first"],
    ["readers", "may not read all that the call depends on"],
    ["condition", "directors"],
  ]) {
    await expect(await openBlocked(page, check)).toContainText(says);
  }
  await page.goto(`/calls?${new URLSearchParams({ q: "system:purchasing check:condition" })}`);
  await expect(page.getByRole("main")).toContainText("2950.00 EUR");

  await openBlocked(page, "once");
  await expectFitsPhone(page, "duplicate");
  await card(page, "Controls on the call").getByRole("link").last().click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText('Allowed: the "iban" argument');
});
