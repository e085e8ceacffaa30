import type { ChildProcess } from "node:child_process";
import type { Log } from "../../ledger/log.ts";
import { encodeFailure, type ToBackground, type ToGate } from "./messages.ts";

/** A message that cannot be sent means that the process has ended, which is dealt with where it was started. */
export const tellBackground = (child: ChildProcess, message: ToBackground): void => void child.send(message, () => {});

/** Gives the background process its turns at the log, and signs its checkpoints. */
export function answerBackground(child: ChildProcess, log: Log): void {
  const turns = new Map<number, () => void>();

  function giveTurn(id: number, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        turns.delete(id);
        resolve();
      };
      const timer = setTimeout(end, ms);
      turns.set(id, end);
      tellBackground(child, { kind: "answer", id, answer: log.head });
    });
  }

  child.on("message", (message: ToGate) => {
    if (message.kind === "turn") {
      // Catching up fails while the database is down, which the next write reports.
      log.standBack(() => giveTurn(message.id, message.ms)).catch(() => {});
    } else if (message.kind === "end-turn") {
      const end = turns.get(message.id);
      if (end) end();
      else log.refresh().catch(() => {});
    } else if (message.kind === "checkpoint") {
      const { id } = message;
      log.checkpoint().then(
        (answer) => tellBackground(child, { kind: "answer", id, answer }),
        (error) => tellBackground(child, { kind: "refusal", id, failure: encodeFailure(error) }),
      );
    }
  });
}
