import type { Follower } from "../follower.ts";
import { LedgerError } from "../format/error.ts";
import { AGAIN, type Transaction, type Write } from "../log.ts";

/** No honest write needs so many. */
const MAX_ATTEMPTS = 32;

function refuse(): never {
  throw new TypeError("A write that only reads cannot change the log.");
}

/** Answers a write that only reads, from a head no older than the call. It needs no turn, and cannot lose a race. */
export function look<Reply>(follower: Follower, clock: () => number, write: Write<Reply>): Promise<Reply> {
  return follower.mutex.run(async () => {
    await follower.catchUp();
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
      await write.prepare?.();
      const time = new Date(Math.max(clock(), follower.time)).toISOString();
      const next = follower.tree.head.size;
      const transaction: Transaction = {
        time,
        next,
        commit: refuse,
        store: refuse,
        keep: refuse,
        erase: refuse,
        append: refuse,
      };
      const reply = write.decide(transaction);
      if (reply !== AGAIN) return reply;
    }
    throw new LedgerError("unavailable", "The write was never decided.");
  });
}
