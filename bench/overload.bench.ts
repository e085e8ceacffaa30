import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { CONSOLE } from "../flow/events/scalars.ts";
import { createKey } from "../gate-worker/governance/keys.ts";
import type { Connection } from "./connection.ts";
import type { Benchmark } from "./figure.ts";
import type { Flood, Statuses } from "./overload-flood.ts";
import { PAYMENTS_PER_RUN, Payer, setUpPayables } from "./speed/payer.ts";
import { onLedger, Stage } from "./stage.ts";
import { median, millisecondsOf, quantile } from "./turns.ts";

const FLOODS: readonly Flood["kind"][] = ["bad keys", "stalled uploads", "full batches", "4 MiB values"];
const CONNECTIONS = 256;
const SECONDS = 10;
const MAX_MEGABYTES = 500;

const megabytesOf = (pid: number) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

/** One key pays for a while, one call after another. Any reply but an allow ends the benchmark. */
async function pay(payer: Payer, milliseconds: number): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + milliseconds; performance.now() < end; ) {
    if (times.length % PAYMENTS_PER_RUN === 0) await payer.startRun();
    times.push(await millisecondsOf(() => payer.pay()));
  }
  return times;
}

/** How one key's decisions and the gate's memory fare while another key floods it from a process of its own. */
export const run: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const ledger = await stage.ledger();
    const [payerKey, { secret: key }] = await onLedger(
      ledger,
      async (services) =>
        [
          await setUpPayables(services),
          await createKey(services, CONSOLE, { name: "Flooder", rights: ["report"] }),
        ] as const,
    );
    const { url, pid } = await stage.serve(ledger);
    const [connection] = (await stage.connections(url, payerKey, 1)) as [Connection];
    const payer = new Payer(connection);
    const milliseconds = SECONDS * 1000 * scale;

    await pay(payer, milliseconds / 2);
    report({ name: "no flood: decision, median ms", value: median(await pay(payer, milliseconds / 2)) });
    report({ name: "no flood: the gate's memory, MB", value: megabytesOf(pid) });

    for (const kind of FLOODS) {
      const flood: Flood = { url, key, kind, connections: CONNECTIONS };
      const flooder = fork(new URL("overload-flood.ts", import.meta.url), [JSON.stringify(flood)]);
      stage.afterwards(() => flooder.kill());
      await once(flooder, "message");
      await setTimeout(milliseconds / 10);
      let peak = 0;
      const sampling = setInterval(() => {
        peak = Math.max(peak, megabytesOf(pid));
      }, 250);
      const times = await pay(payer, milliseconds).finally(() => clearInterval(sampling));
      flooder.send("stop");
      const [statuses] = (await once(flooder, "message")) as [Statuses];
      report({ name: `${kind}: decision, median ms`, value: median(times) });
      report({ name: `${kind}: decision, p99 ms`, value: quantile(times, 0.99) });
      report({ name: `${kind}: the gate's peak memory, MB`, value: peak, atMost: MAX_MEGABYTES });
      for (const [status, value] of Object.entries(statuses)) report({ name: `${kind}: answered ${status}`, value });
    }
  });
