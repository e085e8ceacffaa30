/**
 * The indexes are kept in periods of this many events, which is what one container of a Roaring bitmap holds. The log's
 * time never decreases, so a question about some days is about some neighbouring periods.
 */
export const PERIOD_EVENTS = 65_536;
