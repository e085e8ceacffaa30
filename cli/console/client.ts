import { type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { Refusal } from "../../flow/refusal.ts";
import type { ExitStatus } from "../exit.ts";
import type { Terminal } from "../terminal.ts";
import { type Address, liveAddress, type Message, PROOF_HEADER } from "./address.ts";

function send({ port, token }: Address, name: string, input: unknown): Promise<IncomingMessage | undefined> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}` };
    request({ host: "127.0.0.1", port, method: "POST", headers, agent: false }, resolve)
      .on("error", (error: NodeJS.ErrnoException) =>
        error.code === "ECONNREFUSED" ? resolve(undefined) : reject(error),
      )
      .end(JSON.stringify({ name, input }));
  });
}

/** Runs a task in the server that holds the folder, and gives its exit status. Nothing, if no server holds it. */
export async function runThroughServer(
  folder: string,
  name: string,
  input: unknown,
  terminal: Terminal,
): Promise<ExitStatus | undefined> {
  const address = liveAddress(folder);
  const response = address && (await send(address, name, input));
  if (!response || response.headers[PROOF_HEADER] !== address.proof) {
    response?.destroy();
    return undefined;
  }
  for await (const line of createInterface({ input: response })) {
    const message: Message = JSON.parse(line);
    if ("exit" in message) return message.exit;
    if (message.call === "progress") terminal.progress(...message.with);
    else terminal[message.call](message.with[0]);
  }
  throw new Refusal("conflict", "The server stopped before the command had finished.");
}
