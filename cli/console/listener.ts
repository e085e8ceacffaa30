import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Services, Stop } from "../../gate-worker/core/index.ts";
import { loadCommand } from "../command-files.ts";
import { EXIT, type ExitStatus, reportFailure } from "../exit.ts";
import type { Terminal } from "../terminal.ts";
import { type Message, PROOF_HEADER, publishAddress } from "./address.ts";
import { TASKS } from "./task.ts";

async function runTask(services: Services, request: IncomingMessage, terminal: Terminal): Promise<ExitStatus> {
  try {
    const { name, input } = (await json(request)) as { name: string; input: never };
    await loadCommand(name.split(" ", 1)[0] ?? "");
    const work = TASKS.get(name);
    if (!work) throw new Error(`The running server has no task "${name}"`);
    const { folder, database, log } = services;
    // What another process has just written must show. A task that inspects a damaged log runs all the same.
    await log.refresh().catch(() => {});
    return (await work({ folder, database, withServices: (use) => use(services) }, input, terminal)) ?? EXIT.done;
  } catch (error) {
    return reportFailure(terminal, error);
  }
}

async function answer(services: Services, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const send = (message: Message) => void response.write(`${JSON.stringify(message)}\n`);
  const exit = await runTask(services, request, {
    print: (line) => send({ call: "print", with: [line] }),
    note: (line) => send({ call: "note", with: [line] }),
    progress: (...state) => send({ call: "progress", with: state }),
  });
  send({ exit });
  response.end();
}

/** Takes commands from other processes on this host, on a loopback port of its own that no proxy forwards to. */
export async function listenForConsole(services: Services): Promise<Stop> {
  const token = randomBytes(32).toString("hex");
  const proof = randomBytes(16).toString("hex");
  const expected = hash("sha256", `Bearer ${token}`);
  const server = createServer((request, response) => {
    if (hash("sha256", request.headers.authorization ?? "") !== expected) return void response.writeHead(401).end();
    response.writeHead(200, { [PROOF_HEADER]: proof }).flushHeaders();
    void answer(services, request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const withdraw = publishAddress(services.folder, {
    pid: process.pid,
    port: (server.address() as AddressInfo).port,
    token,
    proof,
  });
  return () => {
    withdraw();
    server.close();
    server.closeAllConnections();
  };
}
