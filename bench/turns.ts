/** The value that this share of the samples does not exceed. */
export function quantile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((one, other) => one - other);
  return sorted[Math.max(0, Math.ceil(sorted.length * share) - 1)] ?? Number.NaN;
}

export const median = (samples: readonly number[]): number => quantile(samples, 0.5);

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Things a second, when all clients start together and each does so many rounds of `things`. */
export async function rateOf<Client>(
  clients: readonly Client[],
  { rounds, things = 1 }: { readonly rounds: number; readonly things?: number },
  work: (client: Client) => Promise<unknown>,
): Promise<number> {
  const play = async (client: Client) => {
    for (let round = 0; round < rounds; round++) await work(client);
  };
  const elapsed = await millisecondsOf(() => Promise.all(clients.map(play)));
  return (clients.length * rounds * things * 1000) / elapsed;
}

/** Gives each contestant a turn, over and over, so that a machine's drift falls on all alike. Drops the warm-up. */
export async function inTurns<Name extends string, Sample>(
  { warmUp, turns }: { readonly warmUp: number; readonly turns: number },
  contestants: Record<Name, () => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(contestants) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]])) as Record<Name, Sample[]>;
  for (let turn = -warmUp; turn < turns; turn++) {
    for (const name of names) {
      const sample = await contestants[name]();
      if (turn >= 0) samples[name].push(sample);
    }
  }
  return samples;
}

/** How many turns to take: fewer at a small scale, for a quick look. */
export const turnsAt = (scale: number, warmUp: number, turns: number) => ({
  warmUp: Math.ceil(warmUp * scale),
  turns: Math.ceil(turns * scale),
});
