import { chmodSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { narrowPartitions } from "../../db/database.testing.ts";
import { faultyLinkTo } from "../../db/faulty-link.testing.ts";
import { openDatabase } from "../../db/open.ts";
import { startPgBouncer } from "../../db/pgbouncer.testing.ts";
import { freePort } from "../../db/postgres-process.testing.ts";
import { openServices } from "../../gate-worker/core/open-services.ts";
import { Cluster, urlOfAll } from "./cluster.ts";
import { Disk } from "./disk.ts";
import { enrolEveryone } from "./people.ts";
import { ProductProcess } from "./product-process.ts";

/** As behind a load balancer, so that both instances give the same links. Nothing is sent to it. */
const PUBLIC_URL = "http://ledger.localhost";
/** So that partitions are added among the faults, and now and then too late. */
const PARTITION_EVENTS = 4096;

/** Two instances and a worker, each with its own data folder, on a primary with a synchronous standby. */
export async function setStage(isPooled = false) {
  const folder = mkdtempSync(join(tmpdir(), "flowledger-faults-"));
  // Postgres may run as another user.
  chmodSync(folder, 0o755);
  const disks = ["postgres-1", "postgres-2", "one", "two", "worker"].map((name) => new Disk(join(folder, name)));
  const processes: ProductProcess[] = [];
  function abandon(): void {
    for (const one of processes) void one.end("SIGKILL");
    for (const disk of disks) disk.unmount();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once("exit", abandon);

  const cluster = await Cluster.start(disks.slice(0, 2));
  // A third instance, in this process. People sign through it, since they otherwise do so only in a browser.
  const place = { folder: join(folder, "signers"), url: urlOfAll(cluster.urls) };
  const database = await openDatabase(place);
  await narrowPartitions(database.sql, PARTITION_EVENTS);
  // By default it would wait 15 seconds before it tried a server again.
  const pooler = isPooled ? await startPgBouncer(cluster.urls[0], { server_login_retry: 1 }) : undefined;
  const services = await openServices({ folder: place.folder, database, publicUrl: PUBLIC_URL });
  const people = await enrolEveryone(services);

  async function add(name: string, disk: Disk, port?: number): Promise<ProductProcess> {
    cpSync(join(place.folder, "keys"), join(disk.path, "keys"), { recursive: true });
    const args = port === undefined ? ["worker"] : ["serve", "--port", String(port), "--public-url", PUBLIC_URL];
    const links = await Promise.all((pooler ? [pooler.url] : cluster.urls).map(faultyLinkTo));
    const one = new ProductProcess({ name, args, disk, links, port });
    processes.push(one);
    return one;
  }

  const instances = [
    await add("instance 1", disks[2], await freePort()),
    await add("instance 2", disks[3], await freePort()),
  ];
  const worker = await add("the worker", disks[4]);
  return {
    cluster,
    instances,
    worker,
    processes,
    services,
    place,
    people,
    canFill: disks.every(({ canFill }) => canFill),
    async destroy() {
      await Promise.all(processes.map((one) => one.end("SIGKILL")));
      for (const link of processes.flatMap(({ plan }) => plan.links)) link.close();
      await services.log.close().catch(() => {});
      await database.close();
      pooler?.stop();
      await cluster.destroy();
      process.off("exit", abandon);
      abandon();
    },
  };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;
