import { once } from "node:events";
import { Agent, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { MAX_ADMITTED_BYTES, Ticket } from "../../gate-worker/core/index.ts";
import { LedgerError } from "../../ledger/format/error.ts";
import { Shares } from "../../ledger/write/shares.ts";
import { CLIENT_HEADER, type Door, TOKEN_HEADER } from "./messages.ts";
import { refuse } from "./refuse.ts";

/** How long a request waits for a background process that is starting. */
const PATIENCE_MS = 10_000;
const POLL_MS = 100;
/** No body is held here, only what the sockets buffer. */
const BUFFERED_BYTES = 64 * 1024;

const agent = new Agent({ keepAlive: true, maxFreeSockets: 16 });

const restarting = () => new LedgerError("unavailable", "This part of the server is restarting. Try again.");

/** These speak of one connection, and not of the message (RFC 9110, 7.6.1). */
function endToEnd({ connection: _, "keep-alive": _alive, upgrade: _upgrade, ...headers }: IncomingHttpHeaders) {
  return headers;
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
  onward.on("error", () => void refuse(incoming, outgoing, restarting()));
  outgoing.on("close", () => {
    if (outgoing.writableFinished && onward.writableEnded) return;
    onward.destroy();
    incoming.unpipe(onward).resume();
  });
  incoming.pipe(onward);
}

/** Has the background process answer requests. Bodies stream both ways, and a client that leaves is seen to leave. */
export function passingOn(background: { readonly door: Door | undefined }) {
  // Requests that pile up before a slow background process must not fill the gate's memory.
  const room = new Shares(MAX_ADMITTED_BYTES);
  return async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> => {
    try {
      // A request that was sent behind another on its connection has no socket until that one is answered.
      if (!outgoing.socket) await once(outgoing, "socket");
      new Ticket(room, incoming.socket.remoteAddress ?? "", BUFFERED_BYTES).leave(outgoing);
      for (let waited = 0; !background.door && waited < PATIENCE_MS; waited += POLL_MS) await setTimeout(POLL_MS);
      if (!background.door) throw restarting();
      if (!outgoing.destroyed) stream(incoming, outgoing, background.door);
    } catch (error) {
      await refuse(incoming, outgoing, error);
    }
  };
}
