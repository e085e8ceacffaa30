import { once } from "node:events";
import { Socket } from "node:net";
import type { ParsedOptions } from "postgres";

/** The length and the code with which the protocol's CancelRequest starts. */
const CANCEL_REQUEST = Buffer.from("0000001004d2162e", "hex");
/** How long a socket is kept after the driver has given up on it. */
const LINGER_MS = 60_000;

/**
 * The driver hangs up as it sends a cancel request. PgBouncer 1.18.0 to 1.19.0 then crashes, with all its clients
 * (https://github.com/pgbouncer/pgbouncer/pull/846). This socket leaves it to the pooler to hang up, as libpq does.
 * Under TLS the driver writes to a socket of its own, and this has no effect.
 */
class PoolerSocket extends Socket {
  #isCancelling = false;

  override end(data?: unknown): this {
    if (!(data instanceof Uint8Array)) return super.end();
    if (!CANCEL_REQUEST.equals(data.subarray(0, CANCEL_REQUEST.length))) return super.end(data);
    this.#isCancelling = true;
    this.write(data);
    return this;
  }

  override destroy(error?: Error): this {
    if (!this.#isCancelling || error || this.readableEnded) return super.destroy(error);
    this.#isCancelling = false;
    return this.unref().setTimeout(LINGER_MS, () => this.destroy());
  }
}

export async function connectToPooler({ path }: ParsedOptions, host: string, port: number) {
  const socket = new PoolerSocket().setNoDelay();
  // The driver has its own time limit, but cannot close a socket that it has not got yet.
  socket.connect(path ? { path } : { host, port }).unref();
  await once(socket, "connect", { signal: AbortSignal.timeout(LINGER_MS) }).catch((error) => {
    socket.destroy();
    throw error;
  });
  return socket.ref();
}
