import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { OPENAI } from "../sdk/import/transcripts.testing.ts";
import { expect, signIn, test } from "./browser.testing.ts";
import { INVITE_LINK } from "./demo.testing.ts";
import { blocksOf } from "./manual.testing.ts";
import { typeIn } from "./shell.testing.ts";

const GUIDE = blocksOf("docs/getting-started.md");

test("the guide's commands lead from an empty folder to one's own agent's first blocked call", async ({
  place,
  page,
}) => {
  const cwd = join(place.folder, "empty");
  await mkdir(cwd);
  // Each file of the guide names itself in its first line.
  for (const { text } of GUIDE.filter(({ language }) => language === "js")) {
    await writeFile(join(cwd, /^\/\/ (\S+)/.exec(text)[1]), text);
  }
  const { output, stop } = await typeIn(cwd, GUIDE.find(({ language }) => language === "sh").text);
  try {
    expect(output).not.toContain("Sent to");
    await signIn(page, INVITE_LINK.exec(output)[0]);
    await page.goto(/http:\S+\/events\/\d+/.exec(output)[0]);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(/Blocked: .*read_inbox.*send_email\.to/);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "first-block.png") });
    await page.close();
  } finally {
    await stop();
  }
});

test("the README's commands import a transcript, and serve it", async ({ place, page }) => {
  const cwd = place.folder;
  for (const folder of ["traces", ".flowledger"]) await mkdir(join(cwd, folder));
  await rename(join(cwd, "database"), join(cwd, ".flowledger/database"));
  await writeFile(join(cwd, "traces/run.json"), JSON.stringify(OPENAI));
  const session = await typeIn(cwd, blocksOf("README.md").find(({ text }) => text.includes("flowledger import")).text);
  try {
    expect(session.output).toContain("Added 1 run");
    await expect.poll(() => session.output).toMatch(INVITE_LINK);
    await signIn(page, INVITE_LINK.exec(session.output)[0]);
    await page.goto(`${session.url}/policies`);
    await expect(page.getByRole("main")).toContainText("email");
    await page.close();
  } finally {
    await session.stop();
  }
});
