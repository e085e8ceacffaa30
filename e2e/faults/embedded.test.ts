import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EMBEDDED } from "../../db/database.testing.ts";
import { flowledger, startServer } from "../cli.testing.ts";
import { Disk } from "./disk.ts";
import { until } from "./patience.ts";

test("the embedded database refuses writes on a full disk, loses none, and goes on when there is room", async ({
  skip,
}) => {
  const template = await EMBEDDED.place();
  const disk = new Disk(join(template.folder, "disk"));
  onTestFinished(() => {
    disk.unmount();
    return template.destroy();
  });
  skip(!disk.canFill, "this user may not mount a tmpfs");
  const place = { folder: disk.path };
  cpSync(join(template.folder, "database"), join(disk.path, "database"), { recursive: true });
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
