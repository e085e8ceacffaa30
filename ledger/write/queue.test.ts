import { describe, expect, it } from "vitest";
import { BYTES_PER_WRITE, MAX_WAITING_BYTES, Queue } from "./queue.ts";

const MIB = 2 ** 20;

/** Adds writes named `a1`, `a2`, … until `count` or a refusal, and returns how many went in. */
function fill(queue, sender, count, size = {}) {
  for (let number = 1; number <= count; number += 1) {
    try {
      queue.add({ sender, name: `${sender}${number}`, ...size, decide: () => 1 }, undefined);
    } catch (error) {
      expect(error.code).toBe("queue-full");
      return number - 1;
    }
  }
  return count;
}

const names = (writes) => writes.map(({ write }) => write.name).join(" ");

describe("the queue's room", () => {
  it("gives one sender half, and the next half of the rest", () => {
    const queue = new Queue();
    const room = MAX_WAITING_BYTES / BYTES_PER_WRITE;
    expect([fill(queue, "a", room), fill(queue, "b", room)]).toEqual([room / 2, room / 4]);
  });

  it("is never exceeded, and takes a small write however many large ones press", () => {
    const queue = new Queue();
    const taken = Array.from({ length: 50 }, (_, sender) => fill(queue, `s${sender}`, 50, { bytes: 8 * MIB }));
    expect(taken.reduce((sum, count) => sum + count) * 8 * MIB).toBeLessThan(MAX_WAITING_BYTES);
    expect(fill(queue, "quiet", 100, { bytes: 500 })).toBe(100);
  });

  it("comes back when a write is settled, and not when it is only taken", async () => {
    const queue = new Queue();
    const held = fill(queue, "a", 50, { bytes: 8 * MIB });
    const writes = queue.takeAll();
    expect(fill(queue, "a", 50, { bytes: 8 * MIB })).toBe(0);
    for (const waiting of writes) waiting.resolve(1);
    await queue.settled();
    expect(fill(queue, "a", 50, { bytes: 8 * MIB })).toBe(held);
  });
});

describe("the queue's turns", () => {
  it("gives a lone sender the whole batch, up to a bound on work", () => {
    const queue = new Queue();
    fill(queue, "a", 300);
    expect([queue.take(256).length, queue.take(256).length, queue.isEmpty]).toEqual([256, 44, true]);
    fill(queue, "b", 50, { events: 1000 });
    expect(names(queue.take(256))).toBe("b1 b2 b3 b4 b5");
  });

  it.each([{ events: 1000 }, { bytes: 4 * MIB }])("puts a newcomer ahead of a flood of %o", (size) => {
    const queue = new Queue();
    fill(queue, "a", 12, size);
    const { length } = queue.take(256);
    fill(queue, "b", 3);
    expect(names(queue.take(256))).toBe(`b1 b2 b3 a${length + 1}`);
  });

  it("shares a batch's places among senders of small writes", () => {
    const queue = new Queue();
    fill(queue, "a", 1000);
    fill(queue, "b", 1000);
    expect([names(queue.take(4)), names(queue.take(4))]).toEqual(["a1 a2 b1 b2", "a3 a4 b3 b4"]);
  });

  it("goes round when not every sender fits in a batch", () => {
    const queue = new Queue();
    for (const sender of "abc") fill(queue, sender, 2, { bytes: 4 * MIB });
    expect(Array.from({ length: 6 }, () => names(queue.take(256))).join(" ")).toBe("a1 b1 c1 a2 b2 c2");
  });

  it("keeps the order of what is put back, and the place of a sender that got nothing done", () => {
    const queue = new Queue();
    fill(queue, "a", 4);
    fill(queue, "b", 2);
    queue.putBack(queue.take(4).slice(1));
    expect([names(queue.take(4)), names(queue.take(4)), queue.isEmpty]).toEqual(["b1 b2 a2 a3", "a4", true]);
  });
});
