// The least that a durable answer over HTTP can cost, as a process of its own.
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import postgres from "postgres";

const sql = postgres(process.argv[2] ?? "", { max: 1 });
await sql`create table bare (index bigserial primary key, event text not null)`;

const app = new Hono().post("/", async (context) => {
  const event = JSON.stringify(await context.req.json());
  const [row] = await sql`insert into bare (event) values (${event}) returning index`;
  return context.json({ index: row?.index });
});
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, serverOptions: { keepAliveTimeout: 0 } }, ({ port }) =>
  process.send?.(port),
);
