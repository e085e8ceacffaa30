import type { PassOn } from "../calls/tools.ts";

/** Gives each value of a tool that streams to whoever iterates, and its last value to whoever awaits. */
export type Streamed<Value> = Promise<Value> & AsyncIterable<Value>;

/** The iteration ends only once the call has, so a model never gets a last value that is not on the record. */
export function streamCall(call: (passOn: PassOn) => Promise<unknown>): Streamed<unknown> {
  const { readable, writable } = new TransformStream<unknown, unknown>();
  const writer = writable.getWriter();
  let hasPassedOn = false;
  let isIterated = false;
  const result = call(async (value) => {
    hasPassedOn = true;
    const isTaken = writer.write(value).then(
      () => true,
      () => false,
    );
    // A caller who only awaits takes no value, and must not hold the tool up.
    return isIterated ? isTaken : true;
  });
  return Object.assign(result, {
    async *[Symbol.asyncIterator]() {
      isIterated = true;
      const end = () => writer.close().catch(() => undefined);
      result.then(end, end);
      try {
        yield* readable;
      } finally {
        await result.catch(() => undefined);
      }
      const last = await result;
      if (!hasPassedOn) yield last;
    },
  });
}
