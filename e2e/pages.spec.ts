import { expect, expectAccessible, expectFitsPhone, demoTest as test } from "./browser.testing.ts";

const firstRow = (page) =>
  page
    .getByRole("link", { name: /^Open \d+/ })
    .first()
    .click();
const link = (name) => (page) => page.getByRole("link", { name }).first().click();

/** Each page, and for those that have no fixed address, the click that leads there. */
const PAGES = {
  overview: ["/"],
  events: ["/events"],
  calls: ["/calls"],
  trust: ["/trust"],
  principals: ["/principals"],
  signers: ["/principals/signers"],
  access: ["/principals/access?day=any"],
  findings: ["/findings"],
  runs: ["/runs"],
  "trace of a person": ["/trace?from=Tom"],
  sheets: ["/sample?view=calls&q=tool:sepa_pay&seed=7&size=2"],
  principal: ["/principals", link("Priya Nair")],
  signatures: ["/principals/signers", link(/signatures/)],
  blocked: ["/calls?q=check:hard-rule", firstRow],
  signed: ["/calls?q=verdict:allow signer:Tom", firstRow],
  declassification: ["/trust?q=kind:typed", firstRow],
  grant: ["/events?q=type:grant.given", firstRow],
  finding: ["/findings", firstRow],
};

for (const [name, [path, onward]] of Object.entries(PAGES)) {
  test(`${name} opens with a sentence, is accessible, and fits a phone`, async ({ page }) => {
    await page.goto(path);
    const from = page.url();
    if (onward) await Promise.all([onward(page), page.waitForURL((url) => url.href !== from)]);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(/\w\.$/);
    await expect(page.getByRole("heading", { level: 1 })).not.toContainText(/cannot be|could not be/);
    await expect(page.getByText("Every person, company and payment here is fiction")).toBeVisible();
    await expectAccessible(page);
    await expectFitsPhone(page, name);
  });
}

test("pages come under a strict Content-Security-Policy, with a new nonce each time", async ({ request }) => {
  const policyOf = async () => (await request.get("/principals/access")).headers()["content-security-policy"];
  const [one, other] = [await policyOf(), await policyOf()];
  expect(one).toMatch(/default-src 'none'; script-src 'nonce-[\w=+/]+' 'strict-dynamic';.*frame-ancestors 'none'/);
  expect(one).not.toBe(other);
});

const MISTAKES = {
  "/events?q=verdcit:block": /verdcit.*verdict/,
  "/calls?q=verdict:maybe": /maybe/,
  "/calls?q=after:2026-02-30": /"2026-02-30" is not in the calendar/,
  "/trust?q=after:03/04/2026": /either the day or the month/,
  '/trust?q=principal:"Priya': /quote .* is not closed/,
  "/calls?tz=Mars": /"Mars" in the address is not a time zone/,
  "/events?before=soon": /"before" in the address must be a whole number/,
  "/calls?seed=1&size=0": /A sample has 1 to/,
  "/principals?q=on:someday": /"someday" is not a date/,
  "/principals/access?day=2026-13-01": /"2026-13-01" is not in the calendar/,
  "/principals/console?q=principal:Tom": /about one principal already/,
  "/sample?view=calls": /A sample needs a seed/,
  "/events/abc": /index is a whole number/,
  "/events/99999999": /There is no event 99999999/,
  "/principals/nobody": /No person or key has this id/,
  "/nowhere": /There is nothing at this address/,
};

test("a bad query, date or id gives a message that names the cause", async ({ page }) => {
  for (const [path, message] of Object.entries(MISTAKES)) {
    await page.goto(path);
    await expect(page.getByRole("main"), path).toContainText(message);
  }
});
