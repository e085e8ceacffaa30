/**
 * Thrown where a write lacks something that takes time to get. The write leaves the queue, so that no batch waits for
 * it, and comes again once `loaded` has settled.
 */
export class StillLoading extends Error {
  readonly loaded: Promise<unknown>;

  constructor(loaded: Promise<unknown>) {
    super("What this write needs is being loaded.");
    this.loaded = loaded;
    // The write hears of a failure only after its batch has ended, and not at all if that is decided again.
    loaded.catch(() => {});
  }
}
