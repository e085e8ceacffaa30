import { Duplex } from "node:stream";
import type { PGlite } from "@electric-sql/pglite";

const LENGTH_BYTES = 4;
const TERMINATE = "X".charCodeAt(0);

/** Lets postgres.js speak the wire protocol to PGlite, which takes only whole messages. */
export function socketTo(pglite: PGlite): Duplex {
  let waiting: Buffer = Buffer.alloc(0);
  let started = false;

  function takeMessage(): Buffer | undefined {
    // Only the start-up message has no type byte before its length.
    const typeBytes = started ? 1 : 0;
    if (waiting.length < typeBytes + LENGTH_BYTES) return undefined;
    const length = typeBytes + waiting.readUInt32BE(typeBytes);
    if (waiting.length < length) return undefined;
    const message = waiting.subarray(0, length);
    waiting = waiting.subarray(length);
    started = true;
    return message;
  }

  async function answer(chunk: Buffer): Promise<void> {
    waiting = waiting.length === 0 ? chunk : Buffer.concat([waiting, chunk]);
    const received = waiting;
    let terminated = false;
    for (let message = takeMessage(); message !== undefined; message = takeMessage()) {
      terminated = message[0] === TERMINATE;
    }
    const whole = received.subarray(0, received.length - waiting.length - (terminated ? 1 + LENGTH_BYTES : 0));
    const replies: Uint8Array[] = [];
    if (whole.length > 0) {
      await pglite.execProtocolRawStream(whole, { syncToFs: false, onRawData: (reply) => replies.push(reply.slice()) });
    }
    if (replies.length > 0) socket.push(Buffer.concat(replies));
    if (terminated) socket.push(null);
  }

  const socket = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      // PGlite runs on this thread. Waiting a turn lets requests and timers in between one query and the next.
      setImmediate(() => answer(chunk).then(() => done(), done));
    },
  });
  return socket;
}
