import { termSegments as table } from "../../../db/schema/projections.ts";
import { type Chain, projectChain } from "./chain.ts";
import { decodeSegment, encodeSegment, SegmentBuilder } from "./segment.ts";
import { encodeTermPeriod } from "./term-period.ts";
import { encodeSummary, splitOffSummary } from "./term-summary.ts";
import { addTerms } from "./terms.ts";

const VERSION = 4;

export const TERM_CHAIN: Chain = { table, name: "term index", version: VERSION };

/** The term index as it is stored: for each stretch of the log, the events that have each term. */
export const termSegments = projectChain(TERM_CHAIN, () => {
  const builder = new SegmentBuilder();
  return {
    append: async (data) => builder.append(await decodeSegment(data)),
    add({ seen, governance }) {
      for (const one of seen) addTerms(builder, governance, one);
    },
    encode: () => encodeSegment(builder.segment),
    async encodePeriod(period) {
      const { summary, rest } = splitOffSummary(builder.segment, period);
      return { data: await encodeTermPeriod(rest), summary: await encodeSummary(summary) };
    },
  };
});
