/** The path of the first place where two JSON values differ, if there is one. An undefined member is an absent one. */
export function difference(expected: unknown, recorded: unknown): string[] | undefined {
  if (expected === recorded) return undefined;
  if (typeof expected !== "object" || typeof recorded !== "object" || !expected || !recorded) return [];
  if (Array.isArray(expected) !== Array.isArray(recorded)) return [];
  const [left, right] = [expected as Record<string, unknown>, recorded as Record<string, unknown>];
  for (const name in left) {
    const inner = difference(left[name], right[name]);
    if (inner) return [name, ...inner];
  }
  for (const name in right) if (right[name] !== undefined && !(name in left)) return [name];
  return undefined;
}
