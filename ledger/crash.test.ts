import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { DATABASES } from "../db/database.testing.ts";
import { openDatabase } from "../db/open.ts";
import { loadKeys } from "./keys.ts";
import { openTestLog, readWhole } from "./log.testing.ts";
import { verifyLog } from "./verify.ts";

const LOAD = fileURLToPath(new URL("load.testing.ts", import.meta.url));

it.each(DATABASES)("loses no acknowledged event to kill -9 under load, on $name", async (kind) => {
  const { folder, url, server, destroy } = await kind.place();
  onTestFinished(destroy);
  const acknowledged = [];
  for (const enough of [500, 3000]) {
    const writer = spawn(process.execPath, ["--import", "tsx", LOAD, folder, url ?? ""], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(writer, "exit");
    for await (const line of createInterface(writer.stdout)) {
      if (acknowledged.push(line) === enough) writer.kill("SIGKILL");
    }
    expect(await exited).toEqual([null, "SIGKILL"]);
    await server?.stop();
    await server?.start();
  }

  const database = await openDatabase({ folder, url });
  const log = await openTestLog({ database, folder });
  const stored = new Set((await readWhole(log)).map(({ entry, hash }) => `${entry.index} ${hash}`));
  expect(acknowledged.filter((line) => !stored.has(line))).toEqual([]);
  expect(await verifyLog({ database, folder, keys: await loadKeys(folder) })).toMatchObject({ ok: true });
  await log.close();
  await database.close();
});
