import { randomBytes } from "node:crypto";
import { Refusal } from "../../flow/refusal.ts";
import { resolveSettings } from "../calls/options.ts";
import { listenForClients } from "./listen.ts";
import type { ProxyOptions } from "./proxy.ts";
import { serveClient } from "./serve-client.ts";
import { surveyServers } from "./survey.ts";
import { openLines } from "./wire.ts";

const SHORTEST_TOKEN = 24;

/** Until this is called a signal ends the process at once, and the keeper ends a server that hangs as it starts. */
const waitForSignal = (): Promise<unknown> =>
  new Promise((stop) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, stop);
  });

/** Serves one client on standard input and output, until the input ends or a signal comes. */
export async function serveOverStdio(options: ProxyOptions): Promise<void> {
  const ended = new Promise((stop) => process.stdin.once("end", stop).once("close", stop));
  try {
    const served = await serveClient(resolveSettings(options), openLines(process.stdin, process.stdout));
    await Promise.race([ended, waitForSignal()]);
    await served.close();
  } finally {
    process.stdin.destroy();
  }
}

/** Serves any number of clients, until a signal comes. */
export async function serveOverHttp(options: ProxyOptions, address: { host: string; port: number }): Promise<void> {
  const settings = resolveSettings(options);
  const given = process.env.FLOWLEDGER_MCP_TOKEN?.trim();
  if (given && given.length < SHORTEST_TOKEN) {
    throw new Refusal("invalid", `FLOWLEDGER_MCP_TOKEN needs at least ${SHORTEST_TOKEN} random characters.`);
  }
  const token = given || randomBytes(32).toString("base64url");
  // So that a server that cannot start, or wants a sign-in, shows now and not to the first client.
  await surveyServers(options.server, settings);

  const { url, isLoopback, close } = await listenForClients(settings, { ...address, token });
  const stopped = waitForSignal();
  settings.log(`Listening at ${url}`);
  if (!given) settings.log(`Clients send "Authorization: Bearer ${token}". To keep one, set FLOWLEDGER_MCP_TOKEN.`);
  if (!isLoopback) settings.log("Other machines can connect, and this is plain HTTP. Put TLS in front of it.");
  await stopped;
  await close();
}
