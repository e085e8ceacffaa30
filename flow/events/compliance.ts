import { z } from "zod";
import { commitment, digest, index, runId, systemName, time } from "./scalars.ts";

/** The floor of Articles 19(1) and 26(6). It is counted in calendar months, since 180 days fall short of it. */
export const MIN_RETENTION_MONTHS = 6;
export const MAX_RETENTION_MONTHS = 1200;

/** Long enough for a mistake to be noticed after a weekend or a short absence. */
export const SHORTENING_WAIT_DAYS = 7;

export const RISK_CLASSES = ["annex-iii-1a", "annex-iii-5b", "annex-iii-other", "annex-i", "not-high-risk"] as const;
export type RiskClass = (typeof RISK_CLASSES)[number];

/** The parts of a profile that are free text, and so are kept in the vault. */
export const PROFILE_TEXTS = ["provider", "deployer", "purpose", "model", "version", "oversight"] as const;
export type ProfileText = (typeof PROFILE_TEXTS)[number];

export const REPORT_INTERVALS = ["month", "quarter"] as const;
export type ReportInterval = (typeof REPORT_INTERVALS)[number];

export const ERASURE_CAUSES = ["subject", "run", "value"] as const;

/** Why an erasure left something that it found. */
export const KEEPING_CAUSES = ["hold", "in-force"] as const;
export type KeepingCause = (typeof KEEPING_CAUSES)[number];

export const MAX_RANGES = 2000;

/** Of runs, and of other events, in one hold. */
export const MAX_GATHERED = 1000;

export const period = {
  from: time.nullable().describe("Null from the start of the log"),
  until: time.nullable().describe("The first instant after the period. Null if it has no end"),
};

export const COMPLIANCE_GOVERNANCE_EVENTS = {
  "profile.set": z
    .strictObject({
      system: systemName,
      riskClass: z.enum(RISK_CLASSES).nullable().describe("As declared. Nobody checks it"),
      retentionMonths: z
        .int()
        .min(MIN_RETENTION_MONTHS, "Retention cannot be set below six calendar months")
        .max(MAX_RETENTION_MONTHS, "Retention cannot be set above 1,200 months")
        .nullable()
        .describe("Null if content is never purged"),
      stated: z.array(z.enum(PROFILE_TEXTS)).describe("Which of the texts were filled in"),
      texts: commitment,
    })
    .describe("Someone declared what a system is, who answers for it, and how long its content is kept."),

  "profile.redacted": z
    .strictObject({
      system: systemName,
      profile: index,
      stated: z.array(z.enum(PROFILE_TEXTS)).describe("Which of the texts are left"),
      texts: commitment,
    })
    .describe("An erasure took some texts of a profile. The others are stored again here."),

  "hold.placed": z
    .strictObject({
      system: systemName,
      ...period,
      run: runId.optional().describe("In place of a period: one run, with its children"),
      gathered: z
        .strictObject({ runs: z.array(runId).max(MAX_GATHERED), events: z.array(index).max(MAX_GATHERED) })
        .optional()
        .describe("In place of a period: these root runs with their children, and these events outside any run"),
      reason: commitment,
    })
    .describe("A legal hold began. Nothing that it covers can be erased or purged."),

  "hold.released": z.strictObject({ hold: index, reason: commitment }).describe("A legal hold ended."),

  "erasure.ordered": z
    .strictObject({
      cause: z.enum(ERASURE_CAUSES),
      reason: commitment,
      erased: z
        .array(z.strictObject({ system: systemName.nullable(), items: index, first: index, last: index }))
        .describe("By system: how many stored items, between which events"),
      reports: z.array(index).describe("The stored reports that quoted them, and were destroyed too"),
      kept: z.array(z.strictObject({ why: z.enum(KEEPING_CAUSES), by: index, items: index })),
      owed: commitment.optional().describe("What was asked for and what was kept, stored until the order is finished"),
      continues: z.array(index).optional().describe("The earlier erasures whose kept content this one took over"),
    })
    .describe("Someone had a person's data, a run or a value erased. This is the receipt, and names no identifier."),

  "report.scheduled": z
    .strictObject({
      system: systemName,
      every: z.enum(REPORT_INTERVALS).nullable().describe("Null if the schedule ends"),
      timeZone: z.string().max(64),
    })
    .describe("Someone set how often a report on a system is made."),
};

export const COMPLIANCE_OPERATION_EVENTS = {
  "content.erased": z
    .strictObject({
      cause: z.enum([...ERASURE_CAUSES, "retention"]),
      order: index.optional().describe("The erasure that it carries out. Absent for a purge"),
      system: systemName.optional().describe("Whose retention period ran out"),
      items: index,
      events: z
        .array(z.tuple([index, index]))
        .max(MAX_RANGES)
        .describe("The first and the last of each range of events that lost some or all of their content"),
      list: digest
        .optional()
        .describe("The permanent text that names each item, so that a recovery can erase it again. Absent for a purge"),
    })
    .describe("Content and its salts were destroyed, in the same commit as this event."),

  "subject.searched": z
    .strictObject({ found: index, exported: z.boolean().describe("Whether the content was handed out") })
    .describe("Someone searched all content for a person, or exported what a search found. No identifier is kept."),

  "report.downloaded": z.strictObject({ report: index }).describe("Someone fetched a stored report."),
};
