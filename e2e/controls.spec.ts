import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { catalogPolicy } from "../gate-worker/agents/catalog/catalog.ts";
import {
  ADA,
  CONTROLLED,
  EVE,
  NEW_ACCOUNT,
  ORDERS,
  pay,
  runWithDocument,
  send,
} from "../gate-worker/approvals/overrides.testing.ts";
import { BRUME, LISTS, MOVED, NORDWIND, payInvoice, SANCTIONED } from "../gate-worker/approvals/payables.testing.ts";
import { joinTreasury } from "./approvals.testing.ts";
import { expect, expectAccessible, expectFitsPhone, test } from "./browser.testing.ts";
import { printed, visit } from "./people.testing.ts";

test("the form says which control a signature overrides, and which reader it adds", async ({ page, place, server }) => {
  const [policy, list] = ["orders.flow", "orders.csv"].map((name) => join(place.folder, name));
  await Promise.all([writeFile(policy, CONTROLLED), writeFile(list, ORDERS)]);
  await printed(place, "system", "create", "orders", "--policy", policy, "--list", `orders=${list}`);
  const key = await printed(place, "key", "create", "agent", "--right", "gate:orders", "--right", "attest:user.prompt");
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const run = await runWithDocument(async (path, body) =>
    (await fetch(`${server.url}/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) })).json(),
  );
  await joinTreasury(place, page, "Bea Lind", "--role", "auditor", "--clearance", "confidential");
  const main = page.getByRole("main");

  const [mail, payment] = [await run.decide(send(ADA, EVE)), await run.decide(pay(NEW_ACCOUNT))];
  await visit(page, payment.request.url);
  await page.getByRole("button", { name: "Create passkey" }).click();
  await expect(main).toContainText("Approving vouches for “payout.iban” and overrides the required step on line 10.");
  await expectFitsPhone(page, "controls-payment");

  await visit(page, mail.request.url);
  await expect(page.getByTestId("added-readers")).toHaveText(`Added as a reader, for this call only:${EVE}`);
  await expectFitsPhone(page, "controls-mail");
  await expectAccessible(page);
  await page.getByLabel("Reason", { exact: true }).fill("Eve is our auditor");
  await page.getByRole("button", { name: "Sign and approve" }).click();
  await expect(page).toHaveURL(/signed=/);

  await visit(page, (await run.resume(mail)).url);
  await expect(main).toContainText("Signed past by Bea Lind");
  await expectFitsPhone(page, "controls-allowed");
  await expectAccessible(page);
  await visit(page, payment.url);
  await expect(main).toContainText("payout.iban (failed)");
  await expectFitsPhone(page, "controls-blocked");
});

test("a signer sees the order's own account, what is used of a limit, and a supplier's old account", async ({
  page,
  place,
  server,
}) => {
  const policy = join(place.folder, "purchasing.flow");
  await writeFile(policy, catalogPolicy("payables").text);
  const lists = [];
  for (const [name, text] of Object.entries(LISTS)) {
    await writeFile(join(place.folder, `${name}.csv`), text);
    lists.push("--list", `${name}=${join(place.folder, `${name}.csv`)}`);
  }
  await printed(place, "system", "create", "purchasing", "--policy", policy, ...lists);
  const rights = ["gate:purchasing", "attest:user.prompt", "feed:purchasing/suppliers"];
  const key = await printed(place, "key", "create", "buyer", ...rights.flatMap((right) => ["--right", right]));
  async function request(method, path, type, body) {
    const headers = { authorization: `Bearer ${key}`, "content-type": type };
    return (await fetch(`${server.url}/v1${path}`, { method, headers, body })).json();
  }
  const settle = (...payment) =>
    payInvoice((path, body) => request("POST", path, "application/json", JSON.stringify(body)), ...payment);
  await joinTreasury(place, page, "Cem Oz", "--role", "auditor", "--clearance", "confidential");
  const main = page.getByRole("main");

  const diverted = await settle("A-1", BRUME, "900.00 EUR");
  await visit(page, diverted.request.url);
  await page.getByRole("button", { name: "Create passkey" }).click();
  await expect(page.getByTestId("mismatches")).toContainText("The closest differs in “iban”.");
  await expect(page.getByTestId("contacts").getByRole("listitem").first()).toContainText("Nordwind Papier");
  await expect(main).toContainText("but not the one that orders has for this call");
  await expect(main).not.toContainText("It matches");
  await expectFitsPhone(page, "controls-relation");
  await expectAccessible(page);
  await visit(page, diverted.url);
  await expect(main).toContainText("is written for this argument, but it fails on “iban”.");
  await expectFitsPhone(page, "controls-relation-blocked");

  const denied = await settle("A-1", SANCTIONED, "900.00 EUR");
  await visit(page, denied.url);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("denies this call");
  await expectFitsPhone(page, "controls-denied");
  const mail = await denied.decide({ tool: "send_email", arguments: { to: ADA, subject: "Paid", body: "Paid" } });
  await visit(page, mail.url);
  await expect(page.locator("section", { hasText: "The input that caused it" })).toContainText(
    "untrusted confidential",
  );
  await expectFitsPhone(page, "controls-cause");

  await settle("A-2", NORDWIND, "4000.00 EUR");
  await visit(page, (await settle("A-3", NORDWIND, "19000.00 EUR")).request.url);
  await expect(main).toContainText("Used now: 4,000.00 EUR of 20,000.00 EUR.");
  await expectFitsPhone(page, "controls-limit");

  const load = await request(
    "PUT",
    "/lists/purchasing/suppliers",
    "text/csv",
    LISTS.suppliers.replace(NORDWIND, MOVED),
  );
  await visit(page, load.waiting.url);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("it changes iban in 1 row of the list suppliers");
  await expect(page.getByTestId("changed-rows")).toContainText(`Old${NORDWIND}New${MOVED}`);
  await expectFitsPhone(page, "controls-changed-row");
  await expectAccessible(page);
});
