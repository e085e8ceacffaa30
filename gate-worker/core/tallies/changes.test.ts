import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { Changes } from "./changes.ts";
import { TallyCipher } from "./cipher.ts";

test("a sum follows calls and failures as they come, in any window, whoever sealed them", () => {
  const key = randomBytes(32);
  const [own, other] = [new TallyCipher(key), new TallyCipher(key)];
  const token = own.tokenFor({ series: "paid", key: "a" });
  const seal = (cipher, time, units) => cipher.sealDraws({ time, draws: [{ token, units }] });
  const changes = new Changes();
  const decide = (index, draws) =>
    changes.take(own, { type: "call.decided", index, body: { verdict: "allow", facts: { draws } } });
  const sums = () => [0, 10, 20, 30].map((after) => changes.sum(token, after));

  expect(sums()).toEqual([0n, 0n, 0n, 0n]);
  decide(5, seal(own, 20, 7n));
  expect(sums()).toEqual([7n, 7n, 0n, 0n]);
  decide(6, seal(other, 30, 100n));
  expect(sums()).toEqual([107n, 107n, 100n, 0n]);
  // The call is older than any that this stretch of the log has.
  changes.take(own, { type: "call.finished", index: 7, body: { call: 1, refunds: seal(other, 10, 2n) } });
  expect(sums()).toEqual([105n, 107n, 100n, 0n]);
  expect(changes.slice(0, 6).sum(token, 0)).toBe(7n);
});
