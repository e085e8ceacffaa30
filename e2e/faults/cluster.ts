import { startPostgres, type TestPostgres } from "../../db/postgres.testing.ts";
import { startStandby, type TestStandby } from "../../db/postgres-standby.testing.ts";
import type { Disk } from "./disk.ts";

/** Frequent checkpoints keep recovery and copies short. */
const SETTINGS = { max_wal_size: "64MB", min_wal_size: "32MB", wal_keep_size: "64MB", shared_buffers: "32MB" };

/** A primary and its synchronous standby, which swap roles but keep their ports and disks. */
export class Cluster {
  primary: TestPostgres;
  standby: TestStandby;
  /** The ledger's database on each of the two servers. */
  readonly urls: readonly string[];
  /** The primary's first. */
  readonly disks: Disk[];

  static async start(disks: Disk[]): Promise<Cluster> {
    const primary = await startPostgres({ parent: disks[0].path, settings: SETTINGS });
    const url = await primary.createDatabase();
    const standby = await startStandby(primary, { parent: disks[1].path, settings: SETTINGS, synchronous: true });
    return new Cluster(primary, standby, url, disks);
  }

  private constructor(primary: TestPostgres, standby: TestStandby, url: string, disks: Disk[]) {
    this.primary = primary;
    this.standby = standby;
    this.urls = [url, standby.urlOf(url)];
    this.disks = disks;
  }

  /** Promotes the standby of a primary that is dead, and makes a new standby in the dead one's place. */
  async failOver(): Promise<void> {
    const { primary: dead, standby: heir } = this;
    await heir.promote();
    this.primary = heir;
    await dead.destroy();
    this.disks.reverse();
    const place = { parent: this.disks[1].path, port: dead.port, settings: SETTINGS };
    this.standby = await startStandby(heir, { ...place, synchronous: true });
  }

  async destroy(): Promise<void> {
    await Promise.all([this.primary.destroy(), this.standby.destroy()]);
  }
}

/** One URL that names every server, as an operator writes it. */
export function urlOfAll(urls: readonly string[]): string {
  const hosts = urls.map((url) => new URL(url).host);
  return `${urls[0].replace(hosts[0], hosts.join(","))}?target_session_attrs=read-write`;
}
