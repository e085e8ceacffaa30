import type { Deciding } from "../../gate-worker/audit/index.ts";
import { describeDuration } from "../../ledger/format/duration.ts";

const percent = new Intl.NumberFormat("en", { style: "percent", roundingMode: "floor" });

/** Rounded down, so that 100% means that they never rejected. */
export const formatApprovalRate = ({ approvalRate }: Deciding): string =>
  approvalRate === null ? "–" : percent.format(approvalRate);

export const formatMedianTime = ({ medianSeconds }: Deciding): string =>
  medianSeconds === null ? "–" : describeDuration(medianSeconds).replace(" ", "\u00A0");
