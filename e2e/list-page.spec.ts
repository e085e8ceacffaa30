import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ibanFor, supplierRow, suppliersCsv } from "../flow/content/list.testing.ts";
import { joinTreasury } from "./approvals.testing.ts";
import { expect, expectAccessible, expectFitsPhone, test } from "./browser.testing.ts";
import { printed, visit } from "./people.testing.ts";

const ROWS = 3000;
const heading = (page) => page.getByRole("heading", { level: 1 });

test("a list is searched on its page, and changed from a file that Excel saved", async ({ page, place, server }) => {
  const file = join(place.folder, "suppliers.txt");
  await writeFile(file, Buffer.from(`\uFEFF${suppliersCsv(ROWS).replaceAll(",", "\t")}`, "utf16le"));
  await printed(place, "system", "create", "payables", "--policy", "payments", "--list", `suppliers=${file}`);
  await joinTreasury(place, page, "Bea Lind", "--role", "operator", "--clearance", "confidential");

  await visit(page, `${server.url}/policies/payables`);
  await page.getByRole("link", { name: "lists/suppliers.csv", exact: true }).click();
  await expect(heading(page)).toContainText("The list suppliers has 3,000 rows.");
  await page.getByRole("link", { name: "Last", exact: true }).click();
  await expect(page.getByText("Rows 2,951–3,000 of 3,000")).toBeVisible();

  await page.getByLabel("Search every column").fill(ibanFor(1234).replace(/.{4}/g, "$& "));
  await page.keyboard.press("Enter");
  await expect(heading(page)).toContainText("1 of 3,000 rows in suppliers matches");
  await expect(page.getByRole("cell", { name: "Lieferant Müller 1234" })).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page, "list");

  async function upload(text) {
    await page.waitForLoadState("networkidle");
    await page
      .getByLabel(/The whole list/)
      .setInputFiles({ name: "s.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
    await page.getByLabel("What it is for").fill("This month's export");
    await page.getByRole("button", { name: "Propose these rows" }).click();
  }
  await upload("iban;name;phone\r\nDE00;Müller;1\r\n");
  await expect(page.getByText(/fault in row 2, column "iban"/)).toBeVisible();

  // Its last column takes the file past the 10 MB at which Next cuts off a body that it copies.
  const rows = Array.from({ length: ROWS }, (_, at) =>
    supplierRow(at + 1500).replace("\n", `,${"x".repeat(4000)}\r\n`),
  );
  await upload(`iban,name,phone,note\r\n${rows.join("")}`.replaceAll(",", ";"));
  await expect(page.getByText(/it adds 1,500 rows and removes 1,500 rows/)).toBeVisible();
  await page.getByRole("link", { name: "Last", exact: true }).click();
  await expect(page.getByText("Lieferant Müller 4499")).toBeVisible();
});
