// This room holds queries, forensics, notes and the audit API. Others import only what is listed here.

export { acknowledgeFinding } from "./acknowledge.ts";
export { exportView } from "./api/export-view.ts";
export { explorer } from "./api/feature.ts";
export { type ArgumentOrigins, type OriginRow, readOrigins, type Vouching } from "./api/origins.ts";
export { revealContent } from "./api/reveal.ts";
export {
  type BlockCause,
  type Causes,
  type InputRow,
  readBlockCause,
  revealBlockCause,
  type Sightings,
} from "./forensics/cause/block-cause.ts";
export { listHolders, readExaminedCall } from "./forensics/cause/examine-arguments.ts";
export { findCulprits } from "./forensics/cause/inputs.ts";
export type { LimitCause } from "./forensics/cause/limit-cause.ts";
export { countOmissions, type Omission } from "./forensics/cause/search-inputs.ts";
export { listSought } from "./forensics/cause/sought.ts";
export type { Excerpt } from "./forensics/excerpt.ts";
export { forensics } from "./forensics/feature.ts";
export { downloadReconciliation } from "./forensics/reconcile/download.ts";
export {
  type KeptRow,
  listReconciliations,
  readReconciliation,
  requireUncertain,
  settleRows,
} from "./forensics/reconcile/kept.ts";
export type { Payment } from "./forensics/reconcile/payments.ts";
export { type Preview as StatementPreview, previewStatement } from "./forensics/reconcile/preview.ts";
export { reconcile } from "./forensics/reconcile/reconcile.ts";
export {
  type Choices,
  parseChoices,
  type Question as StatementQuestion,
  type Upload,
} from "./forensics/reconcile/request.ts";
export type { Entry, Part, Reconciliation } from "./forensics/reconcile/result.ts";
export type { Line } from "./forensics/reconcile/statement/rows.ts";
export {
  ENCODINGS,
  MOST_STATEMENT_BYTES,
  READINGS,
  ROLES as COLUMN_ROLES,
  TOO_LARGE,
} from "./forensics/reconcile/terms.ts";
export type { Picked, RunView, Step } from "./forensics/run/run-view.ts";
export { type Standpoint, viewRun } from "./forensics/run/view-run.ts";
export type { Hit } from "./forensics/search/hits.ts";
export { type Search, searchRequest } from "./forensics/search/request.ts";
export { type Found, searchValue } from "./forensics/search/search.ts";
export { computeReach, type Way } from "./forensics/trace/reach.ts";
export { listStartingPoints, type StartingPoints } from "./forensics/trace/starting-points.ts";
export { type Trace, type TracedSubject, traceFrom } from "./forensics/trace/trace.ts";
export { addNote } from "./note.ts";
export { listAccess } from "./queries/access.ts";
export { isKeyInForce, type ListedKey, listKeys } from "./queries/api-keys.ts";
export { checkList } from "./queries/check-list.ts";
export { findDefaultPeriod } from "./queries/default-period.ts";
export { eventDetail } from "./queries/event-detail.ts";
export { type Completion, readCompletions, readFacets } from "./queries/facets.ts";
export type { AccessRow, Deciding, HeatMap, Overview, PrincipalRow, RuleUse, Totals } from "./queries/figures.ts";
export { hasGatedCall } from "./queries/gated-call.ts";
export { readHeatMap } from "./queries/heat-map.ts";
export { atOneMoment, inquire } from "./queries/inquiry.ts";
export { formatQuery, mayHoldContent, parseQuery } from "./queries/language/syntax.ts";
export {
  type LimitStanding,
  type LimitTotal,
  type LimitUse,
  readLimitStanding,
  readLimitUses,
} from "./queries/limit-uses.ts";
export { listView, sampleView } from "./queries/list.ts";
export { listIndexes } from "./queries/list-indexes.ts";
export { formatUnexpiredTerm } from "./queries/live-requests.ts";
export {
  type ComparedValue,
  findMismatches,
  type Mismatch,
  type RowComparison,
  readMismatches,
} from "./queries/mismatches.ts";
export { loadNamer, type Namer, registeredNames } from "./queries/names.ts";
export { countNewerRows, type Newer } from "./queries/newer.ts";
export { readOverview } from "./queries/overview.ts";
export { listPrincipals, readPrincipal } from "./queries/principals.ts";
export { createReader, type Reader, reaches } from "./queries/reader.ts";
export { rowsAt } from "./queries/rows/rows-at.ts";
export { summariseEvent } from "./queries/rows/summary.ts";
export type {
  ArgumentRow,
  CallRow,
  EventDetail,
  EventRow,
  FindingRow,
  InjectionRow,
  Named,
  NoteRow,
  RequestRow,
  Row,
  Rows,
  RunRow,
  SignatureRow,
  Via,
} from "./queries/rows.ts";
export { ruleUses } from "./queries/rule-uses.ts";
export type { Sampling } from "./queries/sample.ts";
export { forgetView, listSavedViews, type SavedView, saveView } from "./queries/saved/saved-views.ts";
export { findQueryLevel, openQuery, sealQuery } from "./queries/sealed-query.ts";
export { listSortKeys } from "./queries/sort.ts";
export { readTimeline } from "./queries/timeline.ts";
export { readTotals } from "./queries/totals.ts";
export {
  type Bucket,
  type Coverage,
  type Facet,
  type MonetaryDraw,
  type Page,
  type Paging,
  type PinnedView,
  type Question,
  type Timeline,
  VIEWS,
  type View,
  type ViewRecord,
} from "./queries/view.ts";
export { findViewPage } from "./queries/view-page.ts";
export { describeView, requireSameRows } from "./queries/view-record.ts";
export { formatView } from "./queries/view-wording.ts";
export { requireAuditor } from "./require-auditor.ts";
export { type Characters, inspectCharacters, type Oddity, type Span } from "./text/characters.ts";
export { locateAll } from "./text/locate-all.ts";
