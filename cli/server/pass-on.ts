import { Agent, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { problemResponse } from "../../gate-worker/api/problem.ts";
import { LedgerError } from "../../ledger/format/error.ts";
import { CLIENT_HEADER, type Door, TOKEN_HEADER } from "./messages.ts";

/** How long a request waits for a background process that is starting. */
const PATIENCE_MS = 10_000;
const POLL_MS = 100;

const agent = new Agent({ keepAlive: true, maxFreeSockets: 16 });

/** These speak of one connection, and not of the message (RFC 9110, 7.6.1). */
function endToEnd({ connection: _, "keep-alive": _alive, upgrade: _upgrade, ...headers }: IncomingHttpHeaders) {
  return headers;
}

async function refuse(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const problem = problemResponse(new LedgerError("unavailable", "This part of the server is restarting. Try again."));
  incoming.resume();
  outgoing.writeHead(problem.status, Object.fromEntries(problem.headers)).end(await problem.text());
}

function stream(incoming: IncomingMessage, outgoing: ServerResponse, { port, token }: Door): void {
  const { method, url: path, socket } = incoming;
  const headers = { ...endToEnd(incoming.headers), [TOKEN_HEADER]: token, [CLIENT_HEADER]: socket.remoteAddress ?? "" };
  const onward = request({ host: "127.0.0.1", port, method, path, headers, agent }, (reply) => {
    const { "transfer-encoding": _, ...replyHeaders } = endToEnd(reply.headers);
    outgoing.writeHead(reply.statusCode ?? 502, replyHeaders).flushHeaders();
    // A reply that breaks off is broken off here too, so that half a file never passes for a whole one.
    pipeline(reply, outgoing, () => {});
  });
  onward.on("error", () => void (outgoing.headersSent || refuse(incoming, outgoing)));
  outgoing.on("close", () => {
    if (outgoing.writableFinished && onward.writableEnded) return;
    onward.destroy();
    incoming.unpipe(onward).resume();
  });
  incoming.pipe(onward);
}

/** Has the background process answer a request. Bodies stream both ways, and a client that leaves is seen to leave. */
export async function passOn(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  background: { readonly door: Door | undefined },
): Promise<void> {
  for (let waited = 0; !background.door && waited < PATIENCE_MS; waited += POLL_MS) await setTimeout(POLL_MS);
  if (outgoing.destroyed) return;
  if (background.door) stream(incoming, outgoing, background.door);
  else await refuse(incoming, outgoing);
}
