import { setImmediate, setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { POSTGRES, withoutPostgres } from "../../db/database.testing.ts";
import { append, draft, openTestLog, readWhole, testDecider } from "../log.testing.ts";
import { giveWay } from "./turns.ts";

const decider = testDecider();
let place;
let gate;
let background;
let turns;
let isPunctual;

const gateProcess = {
  checkpoint: () => gate.checkpoint(),
  turn: (ms) =>
    new Promise((resolve) => {
      turns.push(ms);
      const give = (end) => {
        if (isPunctual) setTimeout(ms).then(end);
        resolve({ head: gate.head, end });
      };
      void gate.standBack(() => new Promise(give));
    }),
};

async function whileBusy(work) {
  let isBusy = true;
  const load = (async () => {
    while (isBusy) await append(gate, draft("run-busy"));
  })();
  turns = [];
  try {
    await work();
  } finally {
    isBusy = false;
    await load;
  }
}

describe.skipIf(withoutPostgres)("beside a busy gate, the background process", () => {
  beforeAll(async () => {
    place = await POSTGRES.create();
    gate = await openTestLog(place, { decider });
    background = await openTestLog(place, { gateProcess });
  });
  afterAll(async () => {
    await background.close();
    await gate.close();
    await place.destroy();
  });

  test("writes in one turn, which costs the gate no batch", async () => {
    isPunctual = false;
    await whileBusy(async () => {
      for (let n = 0; n < 10; n++) await append(background, draft("run-page"));
    });
    expect(turns).toHaveLength(10);
    expect(decider.rollBacks).toBe(0);
    expect(decider.seen).toHaveLength(10);
  });

  test("rests its long work during a turn, but no longer than the turn may last", async () => {
    const steps = [];
    async function prepare() {
      const work = giveWay().then(() => steps.push("work"));
      await setImmediate();
      await setImmediate();
      steps.push("write");
      await work;
    }
    // So many conflicts give it a turn of 320 ms.
    await background.write({ conflicts: 5, prepare, decide: (transaction) => transaction.append(draft()) });
    expect(steps).toEqual(["write", "work"]);
  });

  test("reads the newest state without a turn", async () => {
    await whileBusy(async () => {
      const [{ entry }] = await append(gate, draft());
      expect(await background.write({ readsOnly: true, decide: ({ next }) => next })).toBeGreaterThan(entry.index);
    });
    expect(turns).toEqual([]);
  });

  test("locks the head for a large write, which no turn is long enough for", async () => {
    isPunctual = true;
    const list = "x".repeat(8 * 2 ** 20);
    let attempts = 0;
    const prepare = () => (attempts++ === 0 ? append(gate, draft()).then(() => {}) : undefined);
    const decide = (transaction) => [transaction.commit(list), transaction.append(draft())];
    await whileBusy(() => background.write({ prepare, decide }));
    expect(turns).toEqual([10, 20]);
  });

  test("holds no lock when it overruns its turn, and gets a longer one", async () => {
    isPunctual = true;
    let stalls = 4;
    // Each stall lasts until the gate has written again, which it could not while the head was locked.
    const prepare = () => (stalls-- > 0 ? append(gate, draft()).then(() => {}) : undefined);
    await whileBusy(() => background.write({ prepare, decide: (transaction) => transaction.append(draft()) }));
    expect(turns.slice(0, 5)).toEqual([10, 20, 40, 80, 160]);
    await background.checkpoint();
    expect(await readWhole(background)).toEqual(await readWhole(gate));
  });
});
