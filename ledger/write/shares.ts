/**
 * Room that senders share. None may hold more than it leaves free, so one alone gets half, two get a third each, and
 * there is room for a newcomer however hard they press.
 */
export class Shares {
  readonly #held = new Map<string, number>();
  #free: number;

  constructor(room: number) {
    this.#free = room;
  }

  /** Returns whether the sender may have this much more. */
  take(sender: string, amount: number): boolean {
    const held = (this.#held.get(sender) ?? 0) + amount;
    if (held > this.#free - amount) return false;
    this.#held.set(sender, held);
    this.#free -= amount;
    return true;
  }

  giveBack(sender: string, amount: number): void {
    const held = (this.#held.get(sender) ?? 0) - amount;
    if (held > 0) this.#held.set(sender, held);
    else this.#held.delete(sender);
    this.#free += amount;
  }
}
