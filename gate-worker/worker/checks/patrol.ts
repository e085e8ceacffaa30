import { randomInt } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isLedgerError } from "../../../ledger/format/error.ts";
import { writeSynced } from "../../../ledger/synced-file.ts";
import { currentTime, type Services } from "../../core/index.ts";
import { PAGE_EVENTS } from "../feed.ts";
import { addUpPeriods } from "../payments/sums.ts";
import { checkTables } from "./check-tables.ts";

/** It takes a fiftieth of the time, and a fifth of that beside a busy gate. Load can slow it, but never stop it. */
const REST_PER_WORK = { idle: 49, busy: 249 };
const LONGEST_REST_MS = 15_000;
/** A small log is not checked more often than this. */
const BETWEEN_ROUNDS_MS = 10_000;
/** It also adds up the amounts of whole periods, which is as little urgent: totals are right without, only slower. */
const PERIODS_A_STEP = 4;

/** The last time that the tables were found to agree with all of the log. */
export interface TableCheck {
  /** When the round began. No part was checked longer ago than that. */
  readonly time: string;
  readonly events: number;
}

/** In the data folder, where the database's owner cannot change it. */
const resultFile = (folder: string) => join(folder, "last-table-check.json");

export async function readLastTableCheck({ folder }: Pick<Services, "folder">): Promise<TableCheck | undefined> {
  try {
    return JSON.parse(await readFile(resultFile(folder), "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** Goes round the log a page at a time, and compares the projections with its leaves. Only the active worker calls it. */
export class Patrol {
  readonly #services: Services;
  #next: number | undefined;
  /** Set while the round under way has left nothing out. */
  #began: string | undefined;
  #rested = performance.now();
  #workedMs = 0;
  #leastRestMs = BETWEEN_ROUNDS_MS;

  constructor(services: Services) {
    this.#services = services;
  }

  get isDue(): boolean {
    const restMs = this.#workedMs * REST_PER_WORK[this.#services.isGateBusy() ? "busy" : "idle"];
    return performance.now() - this.#rested >= Math.max(this.#leastRestMs, Math.min(restMs, LONGEST_REST_MS));
  }

  async step(): Promise<void> {
    const services = this.#services;
    const started = performance.now();
    // Anywhere, so that a server that is often restarted still comes to every page.
    const first = this.#next ?? PAGE_EVENTS * randomInt(Math.ceil(services.log.head.size / PAGE_EVENTS) || 1);
    if (first === 0) this.#began = currentTime(services);
    this.#next = first;
    this.#leastRestMs = 0;
    try {
      await addUpPeriods(services, PERIODS_A_STEP);
      const outcome = await checkTables(services, first);
      if (outcome.state === "unsettled") return;
      const isAtEnd = outcome.state === "altered" || outcome.until >= outcome.size;
      this.#next = isAtEnd ? 0 : outcome.until;
      if (!isAtEnd || outcome.state === "altered" || this.#began === undefined) return;
      this.#leastRestMs = BETWEEN_ROUNDS_MS;
      await writeSynced(resultFile(services.folder), JSON.stringify({ time: this.#began, events: outcome.size }));
    } catch (error) {
      this.#leastRestMs = BETWEEN_ROUNDS_MS;
      // An altered leaf must not shield the pages behind it.
      if (isLedgerError(error, "tampered")) [this.#next, this.#began] = [first + PAGE_EVENTS, undefined];
      throw error;
    } finally {
      this.#rested = performance.now();
      this.#workedMs = this.#rested - started;
    }
  }
}
