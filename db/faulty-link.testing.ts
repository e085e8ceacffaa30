import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";

/**
 * `before`: the server gets half of the commit. `after`: it commits, and its answer is lost. `late`: the client is
 * hung up on at once, and the server gets the commit a little later, when the client may have tried again.
 */
export type Cut = "before" | "after" | "late";

export interface FaultyLink {
  /** The same database, through the link. */
  readonly url: string;
  /** `silent` drops everything, as a dead network does. */
  state: "working" | "silent";
  /** Resolves once a commit of events has been passed to the server, or has been cut in the given way. */
  nextCommit(cut?: Cut): Promise<void>;
  /** Whether the connection that the server knows by this client port goes through the link. */
  carries(clientPort: number): boolean;
  close(): void;
}

/** Only the statements that store leaves hold this member of their envelope. */
const LEAF = /"prev\\?":/;
/** The protocol's ReadyForQuery outside any transaction, and the severity of an ErrorResponse. */
const IDLE = "Z\0\0\0\x05I";
const FAILED = "SERROR\0";
/** From before the client has tried again to long after, in turn. */
const LATE_MS = [0, 10, 150];
let lateCommits = 0;

/** A loopback relay to a test's Postgres. */
export async function faultyLinkTo(databaseUrl: string): Promise<FaultyLink> {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const servers = new Set<Socket>();
  let awaited: { readonly cut: Cut | undefined; readonly resolve: () => void } | undefined;

  function done(): void {
    awaited?.resolve();
    awaited = undefined;
  }

  function relay(client: Socket): void {
    const server = connect(target);
    const hangUpOnServer = () => server.destroy();
    let isCommitting = false;
    servers.add(server);
    client.on("close", hangUpOnServer);
    server.on("close", () => servers.delete(server) && client.destroy());
    for (const socket of [client, server]) socket.setNoDelay().on("error", () => {});

    client.on("data", (chunk) => {
      if (link.state === "silent") return;
      const commit = awaited && LEAF.test(chunk.toString("latin1")) ? awaited : undefined;
      if (commit?.cut === "before" || commit?.cut === "late") {
        client.off("close", hangUpOnServer).destroy();
        if (commit.cut === "before") server.end(chunk.subarray(0, chunk.length / 2));
        else setTimeout(() => server.end(chunk), LATE_MS[lateCommits++ % LATE_MS.length]);
        return done();
      }
      server.write(chunk);
      if (commit?.cut === "after") isCommitting = true;
      else if (commit) done();
    });

    server.on("data", (chunk) => {
      if (isCommitting && (awaited?.cut !== "after" || chunk.includes(FAILED))) isCommitting = false;
      const hasCommitted = isCommitting && chunk.includes(IDLE);
      if (hasCommitted) done();
      if (hasCommitted) client.destroy();
      else if (link.state !== "silent") client.write(chunk);
    });
  }

  const listener = createServer(relay).listen(0, "127.0.0.1");
  await once(listener, "listening");
  url.port = String((listener.address() as { port: number }).port);
  const link: FaultyLink = {
    url: url.href,
    state: "working",
    nextCommit: (cut) =>
      new Promise((resolve) => {
        awaited = { cut, resolve };
      }),
    carries: (clientPort) => [...servers].some(({ localPort }) => localPort === clientPort),
    close() {
      listener.close();
      for (const server of servers) server.destroy();
    },
  };
  return link;
}
