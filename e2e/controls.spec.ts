import { writeFile } from "node:fs/promises";
import { join } from "node:path";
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
