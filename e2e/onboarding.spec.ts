import { execFile } from "node:child_process";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, signIn, test } from "./browser.testing.ts";
import { flowledger, startServer } from "./cli.testing.ts";
import { INVITE_LINK } from "./demo.testing.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The files of docs/getting-started.md, which names each in its first line. */
async function filesOfTheGuide() {
  const guide = await readFile(join(ROOT, "docs/getting-started.md"), "utf8");
  return [...guide.matchAll(/```js\n\/\/ (\S+)\n([\s\S]*?)```/g)].map(([, name, text]) => ({ name, text }));
}

test("five commands lead from an empty folder to one's own agent's first blocked call", async ({ place, page }) => {
  const cwd = place.folder;
  const files = await filesOfTheGuide();
  expect(files.map(({ name }) => name)).toEqual(["tools.mjs", "agent.mjs"]);
  for (const { name, text } of files) await writeFile(join(cwd, name), text);

  // 1. Links stand in for `npm install`, which would need a registry.
  await mkdir(join(cwd, "node_modules"));
  await symlink(ROOT, join(cwd, "node_modules/flowledger"));
  for (const name of ["ai", "zod"]) await symlink(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));

  // 2.
  const server = await startServer(undefined, { cwd });
  try {
    // 3.
    const init = await flowledger(undefined, ["init", "helper", "--tools", "tools.mjs"], { cwd });
    expect(init).toMatchObject({ status: 0, stderr: "" });
    await writeFile(join(cwd, ".env"), init.stdout);

    // 4.
    const agent = await promisify(execFile)(process.execPath, ["--env-file=.env", "agent.mjs"], { cwd });
    expect(agent.stdout).not.toContain("Sent to");
    const [block] = /http:\S+\/events\/\d+/.exec(agent.stderr);

    // 5.
    await signIn(page, INVITE_LINK.exec(init.stdout)[0]);
    await page.goto(block);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(/Blocked: .*read_inbox.*send_email\.to/);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "first-block.png") });
    await page.close();
  } finally {
    await server.stop();
  }
});
