const numbers = new Intl.NumberFormat("en");

export const formatCount = (count: number): string => numbers.format(count);

/** "1 call", "3,192 calls". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

const both = new Intl.ListFormat("en-GB", { type: "conjunction" });

export const listed = (items: Iterable<string>): string => both.format(items);

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

/** In its largest unit that gives at least 2: "90 s", "14 min", "3 d". */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= 2 * length) ?? ["s", 1000];
  return `${Math.round(milliseconds / size)} ${unit}`;
}
