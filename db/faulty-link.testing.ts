import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";

export interface FaultyLink {
  /** The same database, through the link. */
  readonly url: string;
  /** `silent` drops everything, as a dead network does. `cut` passes requests on, and hangs up at the first reply. */
  state: "working" | "silent" | "cut";
  close(): void;
}

/** A loopback relay to a test's Postgres. */
export async function faultyLinkTo(databaseUrl: string): Promise<FaultyLink> {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set<Socket>();
  const relay = createServer((client) => {
    const server = connect(target);
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("error", () => {}).on("close", () => to.destroy());
      from.on("data", (chunk) => {
        if (link.state === "cut" && from === server) to.destroy();
        else if (link.state !== "silent") to.write(chunk);
      });
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  url.port = String((relay.address() as { port: number }).port);
  const link: FaultyLink = {
    url: url.href,
    state: "working",
    close() {
      relay.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return link;
}
