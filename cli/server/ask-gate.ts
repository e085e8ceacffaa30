import { LedgerError, type LedgerErrorCode } from "../../ledger/format/error.ts";
import type { GateProcess } from "../../ledger/write/turns.ts";
import type { Answers, Question, ToBackground, ToGate } from "./messages.ts";

/** A message that cannot be sent means that the gate's process is gone, which ends this one too. */
export const tellGate = (message: ToGate): Promise<void> =>
  new Promise((resolve) => process.send?.(message, undefined, undefined, () => resolve()));

/** The background process's line to the process that started it. */
export function connectToGate(): GateProcess {
  const waiting = new Map<number, (reply: Extract<ToBackground, { id: number }>) => void>();
  let lastId = 0;
  process.on("message", (message: ToBackground) => "id" in message && waiting.get(message.id)?.(message));

  function ask<Asked extends Question>(id: number, question: Asked): Promise<Answers[Asked["kind"]]> {
    return new Promise((resolve, reject) => {
      waiting.set(id, (reply) => {
        waiting.delete(id);
        if (reply.kind === "answer") resolve(reply.answer as Answers[Asked["kind"]]);
        else reject(new LedgerError((reply.failure.code ?? "unavailable") as LedgerErrorCode, reply.failure.message));
      });
      void tellGate({ ...question, id });
    });
  }

  return {
    checkpoint: () => ask(++lastId, { kind: "checkpoint" }),
    async turn(ms) {
      const id = ++lastId;
      return { head: await ask(id, { kind: "turn", ms }), end: () => void tellGate({ kind: "end-turn", id }) };
    },
  };
}

/** Gives a way to know whether the gate's process is busy, as it last said. */
export function hearOfLoad(): () => boolean {
  let isBusy = false;
  process.on("message", (message: ToBackground) => {
    if (message.kind === "load") isBusy = message.isBusy;
  });
  return () => isBusy;
}
