import type { Deciding } from "../../gate-worker/audit/queries/figures.ts";
import { describeDuration } from "../../ledger/format/duration.ts";

const percent = new Intl.NumberFormat("en", { style: "percent", roundingMode: "floor" });

/** Rounded down, so that 100% means that they never rejected. */
export const approvalRateOf = ({ approvalRate }: Deciding): string =>
  approvalRate === null ? "–" : percent.format(approvalRate);

export const medianTimeOf = ({ medianSeconds }: Deciding): string =>
  medianSeconds === null ? "–" : describeDuration(medianSeconds).replace(" ", "\u00A0");
