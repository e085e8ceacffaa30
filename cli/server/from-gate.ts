import { hash } from "node:crypto";
import type { RequestListener } from "node:http";
import type { LogReader } from "../../ledger/log.ts";
import { CLIENT_HEADER, TOKEN_HEADER } from "./messages.ts";
import { refuse } from "./refuse.ts";

/** Takes only what the gate's process passes on, and makes it look as it did there. */
export function fromGate(token: string, log: Pick<LogReader, "refresh">, answer: RequestListener): RequestListener {
  const expected = hash("sha256", token);
  return (request, response) => {
    const { [TOKEN_HEADER]: given, [CLIENT_HEADER]: client, ...headers } = request.headers;
    if (hash("sha256", String(given)) !== expected) return void response.writeHead(401).end();
    request.headers = headers;
    // A connection carries one request at a time.
    Object.defineProperty(request.socket, "remoteAddress", { value: client, configurable: true });
    if (headers.authorization === undefined) return answer(request, response);
    // The key may have been revoked, or have written something, a moment ago. A page catches up as it checks the login.
    log.refresh().then(
      () => answer(request, response),
      (error) => refuse(request, response, error),
    );
  };
}
