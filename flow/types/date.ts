/** `YYYY-MM-DD`, if the calendar has that day. */
export function normalDate(text: string): string | undefined {
  const day = text.trim();
  if (!/^\d{4}-\d{2}-\d{2}$/.test(day)) return undefined;
  // Date rolls 30 February over into March, so the day must survive the round trip.
  return new Date(`${day}T00:00:00Z`).toJSON()?.startsWith(day) ? day : undefined;
}
