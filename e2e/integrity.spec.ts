import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzip, zipOf } from "../evidence/archive/zip.testing.ts";
import { startAuthority } from "../ledger/anchors/authority.testing.ts";
import { startWitness } from "../ledger/witness/witness.testing.ts";
import { expect, expectAccessible, expectFitsPhone, signIn, test } from "./browser.testing.ts";
import { flowledger } from "./cli.testing.ts";

test("an auditor watches the anchors, downloads evidence and checks it offline", async ({
  page,
  context,
  place,
  server,
}) => {
  test.slow();
  const command = async (line) => (await flowledger(place, line.split(" "))).stdout.trim();
  async function download(control, name) {
    const [downloaded] = await Promise.all([page.waitForEvent("download"), control.click()]);
    await downloaded.saveAs(join(place.folder, name));
    return join(place.folder, name);
  }

  await signIn(page, await command("invite --role auditor"));
  await page.goto(`${server.url}/integrity`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("nobody outside vouches for them");
  await expect(page.getByText("can rewrite, remove or back-date any event")).toBeVisible();
  await expectFitsPhone(page, "integrity-without-anchors");
  expect(await command("verify --record")).toMatch(/^Unchanged: all \d+ events .* Event \d+ records this\.$/);
  await page.reload();
  await expect(page.getByText(/The first \d+ of \d+ events passed a check begun/)).toBeVisible();

  const trustBefore = readFileSync(await download(page.getByRole("link", { name: "Trust file" }), "trust.txt"), "utf8");
  let fingerprints;
  const [authority, witness] = [await startAuthority(), await startWitness(/^log (.+)/.exec(trustBefore)[1])];
  try {
    await command(`anchor add witness auditor --url ${witness.url} --key ${witness.vkey}`);
    await command(`anchor add rfc3161 timestamps --url ${authority.url} --roots ${authority.rootFile}`);
    await page.reload();
    await page.getByRole("button", { name: "Anchor now" }).click();
    await expect(page.getByText("Every anchor answered.")).toBeVisible();
    await expect(page.getByText("not independent: auditor and timestamps.")).toBeVisible();

    await page.getByLabel("First day").fill("2026-03-02");
    await page.getByLabel("Last day").fill("2026-03-01");
    await page.getByRole("button", { name: "Download the pack" }).click();
    await expect(page.getByText("The period is reversed")).toBeVisible();
    await page.getByLabel("Last day").fill("");
    await download(page.getByRole("button", { name: "Download the pack" }), "pack.zip");
    await download(page.getByRole("link", { name: "Trust file" }), "trust.txt");
    await download(page.getByRole("link", { name: "Offline verifier" }), "verifier.html");

    authority.state.down = true;
    await page.getByRole("button", { name: "Anchor now" }).click();
    await expect(page.getByRole("row", { name: /timestamps.*Retrying.*status 503/ })).toBeVisible();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("The anchor timestamps is failing.");
    await page.getByLabel("First day").fill("");
    await page.getByRole("button", { name: "Download the pack" }).click();
    await expect(page.getByText("Not all of this pack would be anchored.")).toBeVisible();
    await expectAccessible(page);
    await expectFitsPhone(page, "integrity");
    const ended = await download(page.getByRole("button", { name: "End at the last anchored event" }), "ended.zip");
    fingerprints = await page.getByText(/^([\da-f]{4}-){7}[\da-f]{4}$/).allTextContents();
    const checked = await flowledger(undefined, ["verify", ended, "--fingerprint", fingerprints.join()]);
    expect(checked.stdout).toMatch(/^Verified and witnessed/);
  } finally {
    await Promise.all([authority.close(), witness.close()]);
  }

  await page.goto(`${server.url}/events/0`);
  await expect(page.getByText("Proof verified in your browser")).toBeVisible();
  await expect(page.getByText("It was cosigned by auditor.example/witness")).toBeVisible();
  await page.getByText("The proof and the keys").click();
  const proof = await download(page.getByRole("link", { name: "Download the proof" }), "0.tlog-proof");

  await page.goto(pathToFileURL(join(place.folder, "verifier.html")).href);
  await context.setOffline(true);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const verdict = page.getByRole("heading", { level: 2 });
  const pack = readFileSync(join(place.folder, "pack.zip"));
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "pack.zip"));
      return transfer;
    },
    [...pack],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect(verdict).toContainText("Unchanged, but its origin is not proved");
  await page.locator("#trust").setInputFiles(join(place.folder, "trust.txt"));
  await expect(page.getByText("Keys to confirm")).toBeVisible();
  await expectFitsPhone(page, "verifier-unproved");
  await page.getByLabel("Fingerprints").fill(fingerprints.join("\n"));
  await expect(verdict).toContainText("Verified and witnessed");
  await expect(page.getByText(/Anchored through event \d+ by test-tsa/)).toBeVisible();
  await expectFitsPhone(page, "verifier");

  await page.locator("#evidence").setInputFiles(proof);
  await expect(verdict).toContainText("Verified and witnessed: event 0");
  writeFileSync(join(place.folder, "changed.zip"), await zipOf({ ...(await unzip(pack)), "tree.txt": "" }));
  await page.locator("#evidence").setInputFiles(join(place.folder, "changed.zip"));
  await expect(verdict).toContainText("Failed");
  await expect(page.getByText("tree.txt was changed")).toBeVisible();
  expect(requests).toEqual([]);
});
