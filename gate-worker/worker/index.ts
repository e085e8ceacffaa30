// This room holds replay, findings and every projection. Others import only what is listed here.

export { catchUp, project } from "./catch-up.ts";
export { type ContentItem, readShownContent, type Shown, valueNamed } from "./content.ts";
export { worker } from "./feature.ts";
export { type Finding, makeFinding } from "./findings/finding.ts";
export { raiseFinding } from "./findings/raise.ts";
export { FINDING_TITLES, titleOfFinding } from "./findings/titles.ts";
export { replayAll } from "./full-replay.ts";
export { alone, Lead } from "./lead.ts";
export { findErased } from "./payments/rows.ts";
export { clearPaymentsAheadOfWorker, openStoredPayments, readStoredSums } from "./payments/stored.ts";
export type { PaymentSum } from "./payments/sums.ts";
export {
  amountIn,
  compactAccount,
  foldReference,
  listPaymentSlots,
  type PaymentColumn,
  type PaymentEntry,
  readSlot,
} from "./payments/values.ts";
export { dropProjections, dropStaleProjections, readPosition } from "./position.ts";
export { findAmountArgument } from "./projections/amount-argument.ts";
export { Bitmap } from "./projections/bitmap.ts";
export { type EventHome, readEventHomes, systemsGatedBy } from "./projections/event-homes.ts";
export { findFollowers } from "./projections/links.ts";
export { liveIndex, readTermHistory } from "./projections/live-index.ts";
export { findAccountArguments } from "./projections/payment-arguments.ts";
export { listPeriods, periodAt, startOfPeriod } from "./projections/periods.ts";
export { referencedEvents } from "./projections/referenced-events.ts";
export { addToTally, emptyTally, type RunTally, readTallies } from "./projections/run-tallies.ts";
export type { TermField } from "./projections/segment.ts";
export type { Sighting, TermHistory, Terms } from "./projections/term-history.ts";
export { labelOfEvent, rulesOfCall } from "./projections/terms.ts";
export { reached } from "./reached.ts";
export { readOwnContent } from "./read-content.ts";
export { amountsIn } from "./search/amounts.ts";
export { PARTLY_INDEXED } from "./search/held-keys.ts";
export { type Holding, readHoldings } from "./search/holdings.ts";
export { documentKey, type Kind, listSearchKeys, parseSought, SHORTEST_TEXT, type Sought } from "./search/keys.ts";
export { addressesIn, ibansIn } from "./search/pieces.ts";
export { findWritten, plain } from "./search/plain.ts";
export type { Piece } from "./search/scan.ts";
export { clearAheadOfWorker, selectHolders } from "./search/token-rows.ts";
export { createTokeniser } from "./search/tokens.ts";
export { type ReplayStatus, replayStatus } from "./status.ts";
export { type DependencyGraph, loadDependencyGraph } from "./trace/dependency-graph.ts";
