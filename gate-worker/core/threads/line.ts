import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";

/** How a thread asks the gate's thread for more while it works. It sleeps until the answer, so it need not be async. */
export interface Line {
  readonly port: MessagePort;
  readonly answered: Int32Array;
}

/** Answers each question with the method of `supply` that it names, until `close`. */
export function openLine(supply: object, onFailure: (error: unknown) => void): { line: Line; close(): void } {
  const { port1: port, port2: theirs } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  port.on("message", ([name, ...given]: [string, ...unknown[]]) => {
    try {
      port.postMessage(Reflect.apply(Reflect.get(supply, name), supply, given));
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    } catch (error) {
      onFailure(error);
    }
  });
  return { line: { port: theirs, answered }, close: () => port.close() };
}

export function ask<Answer>({ port, answered }: Line, name: string, ...given: unknown[]): Answer {
  Atomics.store(answered, 0, 0);
  port.postMessage([name, ...given]);
  // The wake-up for the question before can still come, so only the flag says that this one has its answer.
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  const received = receiveMessageOnPort(port);
  if (!received) throw new Error("The gate's thread gave no answer");
  return received.message;
}
