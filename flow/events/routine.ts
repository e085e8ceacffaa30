import { z } from "zod";
import { MIN_RETENTION_MONTHS, period } from "./compliance.ts";
import { commitment, digest, index, systemName, time } from "./scalars.ts";

/** Keeps the leaf well inside its bound. */
export const MOST_CARRIED = 4000;

/**
 * These need a permit as governance events do, but they pile up with time, and no verdict or right depends on them. So
 * they have a stream of their own, which nobody reads from its start. Older logs have them in the governance stream.
 */
export const ROUTINE_EVENTS = {
  "retention.applied": z
    .strictObject({
      system: systemName.nullable().describe("Null for content that belongs to no system"),
      months: z.int().min(MIN_RETENTION_MONTHS),
      before: time,
      since: index.describe("The governance leaf in force when it began"),
      through: index.describe("The events below this index were looked at"),
      items: index,
      held: index.describe("Items that were due, and that a legal hold kept"),
      left: z
        .array(z.strictObject({ first: index, until: index, hold: index.optional() }))
        .optional()
        .describe("Where a later purge must look again: once that hold has ended, or else every time"),
      exact: digest
        .optional()
        .describe("The permanent text that says the same more exactly, where a leaf is too short"),
    })
    .describe("A purge of the content that had outlived its retention period came to its end. The leaves stay."),

  "report.ordered": z
    .strictObject({
      system: systemName,
      ...period,
      timeZone: z.string().max(64),
      schedule: index.optional().describe("The schedule by which it fell due"),
    })
    .describe("Someone asked for a report on a system and a period."),

  "report.announced": z
    .strictObject({ report: index })
    .describe("The end of a scheduled report was passed on to the destinations of notifications."),

  "report.made": z
    .strictObject({
      report: index,
      digest: digest.describe("The SHA-256 of the zip"),
      bytes: index,
      verified: z.boolean().describe("False if the report says that the log failed its checks"),
      stored: commitment.describe("The key of the stored copy, and the commitments of what it quotes"),
    })
    .describe("A report was finished."),

  "report.failed": z
    .strictObject({ report: index, detail: z.string().max(512) })
    .describe("A report could not be made."),

  "routine.carried": z
    .strictObject({ open: z.array(index).max(MOST_CARRIED).describe("The earlier events that later ones depend on") })
    .describe("The unfinished reports, and how far each schedule and purge has come, were carried forward."),
};
