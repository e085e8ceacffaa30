/** An event's index in an address. Anything else counts as absent. */
export const parseRequestId = (text: unknown): number | undefined =>
  typeof text === "string" && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
