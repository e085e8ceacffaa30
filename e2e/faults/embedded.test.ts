import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { EMBEDDED } from "../../db/database.testing.ts";
import { openDatabase } from "../../db/open.ts";
import { flowledger, startServer } from "../cli.testing.ts";
import { Disk } from "./disk.ts";
import { until } from "./patience.ts";

/** A data folder with an empty database, on a disk of its own. */
async function diskWithDatabase(skip) {
  const template = await EMBEDDED.place();
  const disk = new Disk(join(template.folder, "disk"));
  onTestFinished(() => {
    disk.unmount();
    return template.destroy();
  });
  skip(!disk.canFill, "this user may not mount a tmpfs");
  cpSync(join(template.folder, "database"), join(disk.path, "database"), { recursive: true });
  return disk;
}

test("on a full disk the embedded database refuses writes, loses none, and goes on later", async ({ skip }) => {
  const disk = await diskWithDatabase(skip);
  const place = { folder: disk.path };
  const server = await startServer(place);
  onTestFinished(() => server.stop("SIGKILL"));
  const key = (await flowledger(place, ["key", "create", "reporter", "--right", "report"])).stdout.trim();

  async function report(number) {
    const reply = await fetch(`${server.url}/v1/events`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "idempotency-key": String(number) },
      body: JSON.stringify({ stream: "s", type: "t", data: "x".repeat(50_000) }),
    });
    return { status: reply.status, isRepeat: reply.headers.get("idempotent-replayed"), body: await reply.json() };
  }

  const replies = [await report(0)];
  disk.fill();
  while (replies.at(-1).status === 200) replies.push(await report(replies.length));
  expect(replies.pop().status).toBe(503);
  disk.free();

  await until("a write", async () => (await report(replies.length)).status === 200);
  for (const [number, reply] of replies.entries()) expect(await report(number)).toEqual({ ...reply, isRepeat: "true" });
  expect(await flowledger(place, ["verify"])).toMatchObject({ status: 0 });
});

test("without room for its own log it ends the process and says why, and recovers at the next start", async ({
  skip,
}) => {
  const disk = await diskWithDatabase(skip);
  const script = `
    import { openDatabase } from "${new URL("../../db/open.ts", import.meta.url)}";
    import { once } from "node:events";
    const { sql } = await openDatabase({ folder: process.argv[1] });
    await sql\`create table kept as select 7 as number\`;
    process.send("ready");
    await once(process, "message");
    await sql\`select pg_logical_emit_message(true, 'test', repeat('x', 20000000))\`;`;
  const args = ["--import", "tsx", "--input-type=module", "--eval", script, disk.path];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe", "ipc"] });
  onTestFinished(() => child.kill("SIGKILL"));
  await once(child, "message");
  disk.fill();
  child.send("go");
  const [said, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect([status, said]).toEqual([1, expect.stringContaining("See that the disk has room")]);

  disk.free();
  const database = await openDatabase({ folder: disk.path });
  expect(await database.sql`select number from kept`.finally(database.close)).toEqual([{ number: 7 }]);
});
