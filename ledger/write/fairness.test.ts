import { beforeEach, expect, test } from "vitest";
import { Fairness, LONGEST_REST_MS } from "./fairness.ts";

let now;
let fairness;
beforeEach(() => {
  now = 0;
  fairness = new Fairness({
    now: () => now,
    async sleep(ms) {
      now += ms;
    },
  });
});

const [BUSY, QUIET, LARGE] = [{ sender: "busy" }, { sender: "quiet" }, { sender: "busy", isPatient: true }];

/** How many writes that each take so long are decided in one batch. */
function countDecided(write, ms) {
  let decided = 0;
  for (; decided < 256 && fairness.hasTurn(write); decided++) fairness.timeDecision(write, () => (now += ms));
  return decided;
}

function commit(write, ms) {
  fairness.startBatch();
  now += ms;
  fairness.endBatch([write]);
}

async function rest(write) {
  const start = now;
  await fairness.admit(write);
  return Math.round(now - start);
}

test("a turn is measured in time, and is short only while another sender is about", () => {
  fairness.admit(BUSY);
  expect(countDecided(BUSY, 1)).toBe(50);
  fairness.admit(QUIET);
  fairness.admit(BUSY);
  fairness.startBatch();
  expect([countDecided(BUSY, 2), countDecided(QUIET, 0.01)]).toEqual([2, 256]);
  expect([fairness.countFitting("busy"), fairness.countFitting("quiet")]).toEqual([4, Number.POSITIVE_INFINITY]);
  now += 1000;
  expect(fairness.hasTurn(BUSY)).toBe(false);
  fairness.startBatch();
  expect(countDecided(BUSY, 1)).toBe(50);
});

test("a turn is as long as a slow database takes to commit", () => {
  for (let batch = 0; batch < 200; batch++) commit(QUIET, 20);
  fairness.admit(QUIET);
  fairness.startBatch();
  expect(countDecided(BUSY, 1)).toBe(20);
});

test("a large write rests for what the one before it cost others, and never for long", async () => {
  commit(QUIET, 1);
  fairness.admit(QUIET);
  commit(LARGE, 2);
  expect(await rest(LARGE)).toBe(0);
  commit(LARGE, 5);
  expect([await rest(BUSY), await rest({ ...LARGE, sender: "third" }), await rest(LARGE)]).toEqual([0, 0, 300]);
  commit(LARGE, 500);
  fairness.admit(QUIET);
  expect(await rest(LARGE)).toBe(LONGEST_REST_MS);
});

test("a request that has waited behind others rests only for what is left of the longest rest", async () => {
  commit(QUIET, 1);
  const arrivedAt = now;
  const rests = [];
  for (let write = 0; write < 3; write++) {
    commit(LARGE, 100);
    fairness.admit(QUIET);
    rests.push(await rest({ ...LARGE, arrivedAt }));
  }
  expect(rests).toEqual([LONGEST_REST_MS - 100, 0, 0]);
});

test("a sender who is alone never rests", async () => {
  commit(BUSY, 1);
  fairness.admit(BUSY);
  fairness.admit({});
  commit(LARGE, 500);
  expect(await rest(LARGE)).toBe(0);
});

test("the parts of one request rest between them, in company only, and never for long", async () => {
  const part = { ...BUSY, isSequel: true };
  fairness.timeDecision(BUSY, () => (now += 2));
  expect(await rest(part)).toBe(0);
  fairness.admit(QUIET);
  expect([await rest(BUSY), await rest(part)]).toEqual([0, 6]);
  fairness.timeDecision(BUSY, () => (now += 100));
  expect(await rest(part)).toBe(25);
});
