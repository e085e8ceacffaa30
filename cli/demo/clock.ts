export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Stands in the past while the history is written, and is the system's clock from then on. Only the demo has one. */
export class DemoClock {
  #past: number | undefined;

  constructor(daysAgo: number) {
    if (daysAgo > 0) this.goTo(daysAgo, 7);
  }

  readonly now = (): number => this.#past ?? Date.now();

  /** To an hour, in UTC, of an earlier day. It never goes back. */
  goTo(daysAgo: number, hour: number): void {
    const midnight = Math.floor(Date.now() / DAY_MS) * DAY_MS;
    this.#past = Math.max(this.#past ?? 0, midnight - daysAgo * DAY_MS + Math.round(hour * HOUR_MS));
  }

  pass(ms: number): void {
    if (this.#past !== undefined) this.#past += Math.round(ms);
  }

  returnToPresent(): void {
    this.#past = undefined;
  }
}
