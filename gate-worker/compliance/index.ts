// This room holds cases, reports, packs, holds, erasure and the SIEM feed. Others import only what is listed here.

export {
  addToCase,
  classifyCase,
  dropFromCase,
  type Gathered,
  noteInCase,
  openCase,
  recordNotice,
  suggestLevel,
  updateCase,
} from "./cases/acts.ts";
export { prepareDossier } from "./cases/export-dossier.ts";
export { holdCase } from "./cases/hold-case.ts";
export { findMaterial, type Wanted } from "./cases/material.ts";
export {
  type CaseFile,
  type CaseRow,
  listCases,
  readCase,
  TIMELINE_PAGE,
  type TimelineEntry,
} from "./cases/read-case.ts";
export { incidentReminders } from "./cases/remind.ts";
export { parseErasureList } from "./erasure/destroy.ts";
export { erase, eraseReport } from "./erasure/erase.ts";
export { exportFound } from "./erasure/export-subject.ts";
export type { Scanned } from "./erasure/find.ts";
export { listOwing, type Owing } from "./erasure/owed.ts";
export type { ErasureRequest } from "./erasure/plan.ts";
export { type ContentLocation, type Preview, previewErasure } from "./erasure/preview.ts";
export { readReasons, toReceipt } from "./erasure/receipt.ts";
export { parseErasureRequest, parseTarget, type TypedTarget } from "./erasure/target.ts";
export { indexSubjects } from "./erasure/word-index/keep-up.ts";
export { compliance } from "./feature.ts";
export { type HoldRequest, listHolds, placeHold, prepareHolds, releaseHold } from "./holds.ts";
export { buildProof, type EventProof, eventProof } from "./packs/event-proof.ts";
export { foreseeUnanchored, preparePack } from "./packs/export-pack.ts";
export { orderWholeLog } from "./packs/order-whole-log.ts";
export { EXPORTING_ROLES, isClearedForContent } from "./packs/permit-export.ts";
export {
  findUnaccepted,
  parseMonths,
  parseRiskClass,
  readProfile,
  type SystemProfile,
  setProfile,
  undoShortening,
} from "./profile.ts";
export { purging } from "./purging.ts";
export { parseReason } from "./reason.ts";
export { findReport, listReports } from "./reports/history.ts";
export { makeReport } from "./reports/make-report.ts";
export {
  downloadReport,
  listMadeReports,
  orderReport,
  parseReportPeriod,
  type ReportRequest,
} from "./reports/orders.ts";
export { type Progress, reportProgress } from "./reports/progress.ts";
export { findNextPeriod, type ScheduleRequest, scheduleReports } from "./reports/schedule.ts";
export { type StoredReport, storedReports } from "./reports/stored.ts";
export { writeDamaged } from "./reports/write-damaged.ts";
export { resolveRun } from "./runs.ts";
export type { ShorteningPreview } from "./shortening.ts";
export { readFeed } from "./siem/feed.ts";
