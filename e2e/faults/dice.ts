import { hash } from "node:crypto";

/** The same seed gives the same throws. Timing is the machine's, so a seed repeats what is done, and not its order. */
export function diceOf(seed: string) {
  let throws = 0;
  const fraction = () => hash("sha256", `${seed} ${throws++}`, "buffer").readUInt32BE() / 2 ** 32;
  const below = (bound: number) => Math.floor(fraction() * bound);
  return {
    below,
    chance: (probability: number) => fraction() < probability,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item,
    shuffled: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, rank: fraction() }))
        .sort((one, other) => one.rank - other.rank)
        .map(({ item }) => item),
  };
}

export type Dice = ReturnType<typeof diceOf>;
