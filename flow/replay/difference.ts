/** The path of the first place where two JSON values differ, if there is one. An undefined member is an absent one. */
export function difference(expected: unknown, recorded: unknown): string[] | undefined {
  if (expected === recorded) return undefined;
  if (typeof expected !== "object" || typeof recorded !== "object" || !expected || !recorded) return [];
  if (Array.isArray(expected) !== Array.isArray(recorded)) return [];
  if (Array.isArray(expected) && Array.isArray(recorded)) return inElements(expected, recorded);
  return inMembers(expected as Members, recorded as Members);
}

type Members = Record<string, unknown>;

function inElements(expected: readonly unknown[], recorded: readonly unknown[]): string[] | undefined {
  for (let place = 0; place < Math.max(expected.length, recorded.length); place++) {
    const inner = difference(expected[place], recorded[place]);
    if (inner) return [String(place), ...inner];
  }
  return undefined;
}

function inMembers(expected: Members, recorded: Members): string[] | undefined {
  let unmatched = 0;
  for (const name in recorded) if (recorded[name] !== undefined) unmatched++;
  for (const name in expected) {
    const member = expected[name];
    if (member === undefined) continue;
    const inner = difference(member, recorded[name]);
    if (inner) return [name, ...inner];
    unmatched--;
  }
  if (unmatched === 0) return undefined;
  const isExtra = (name: string) =>
    recorded[name] !== undefined && !(Object.hasOwn(expected, name) && expected[name] !== undefined);
  return Object.keys(recorded).filter(isExtra).slice(0, 1);
}
