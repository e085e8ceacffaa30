import { z } from "zod";
import { PROFILE_TEXTS, type ProfileText, RISK_CLASSES } from "../../flow/events/compliance.ts";
import { index, systemName, time } from "../../flow/events/scalars.ts";
import type { Figures } from "./figures/fold.ts";

export const REPORT_PATHS = { json: "report.json", pdf: "report.pdf", verifier: "verify.html" } as const;

/** Null where the content was erased or purged. */
const quoted = z.record(z.string(), z.string().nullable());

const texts = z.strictObject(
  Object.fromEntries(PROFILE_TEXTS.map((name) => [name, z.string().optional()])) as Record<
    ProfileText,
    z.ZodOptional<z.ZodString>
  >,
);

/** What the vault held when the report was made. Leaves hold only pseudonyms and commitments, so a pack cannot check it. */
const words = z.strictObject({
  /** By principal, and by the pseudonym of a model or an agent version. */
  names: quoted,
  /** By event. */
  reasons: quoted,
  profile: texts.nullable(),
  /** The one in force when the report was made, if that is not the one of the period's end. */
  laterProfile: z
    .strictObject({
      ...texts.shape,
      event: index,
      riskClass: z.enum(RISK_CLASSES).nullable(),
      retentionMonths: index.nullable(),
    })
    .nullable(),
});
export type Words = z.infer<typeof words>;

/** How much of the stored log was checked for the report, and what is on record about the rest. */
const checked = z.strictObject({
  /** How many events the log had. */
  size: index,
  /** The events that were checked for this report, with their content. `to` is the first index after each stretch. */
  afresh: z.array(z.strictObject({ from: index, to: index })),
  /** The last full check that passed and still counts. It covered the first `size` events. */
  full: z.strictObject({ event: index, size: index, began: time }).nullable(),
  /** The event of a check that failed, if no full check has passed since. */
  failed: index.nullable(),
  /** The event of the last recovery. No full check from before it counts. */
  recovered: index.nullable(),
});
export type Checked = z.infer<typeof checked>;

/** What the server found as it made the report. It is about the log as it then was, and not about the period. */
const making = z.strictObject({
  time,
  by: z.string(),
  software: z.string(),
  /** The log is the demo's. */
  fiction: z.boolean(),
  /** Why the log failed its checks. Empty if it passed. */
  faults: z.array(z.string()),
  /** Absent where the events could not be read, and in format 1, which always checked the whole log. */
  checked: checked.optional(),
  /** How far outside parties vouched for the period's events. */
  anchored: z.enum(["all", "some", "none"]),
  /** The first event of the pack that an anchor in force had not vouched for. */
  unanchoredFrom: index.optional(),
  /** Of a scheduled report: what changed since the one before it, in sentences. */
  comparison: z.array(z.string()).optional(),
  /** What bears on the period, and happened after it. */
  since: z.array(z.string()),
  /** The recoveries that bear on the period. `verify` finds those with a gap in the pack's own events too. */
  recoveries: z.array(z.strictObject({ event: index, hasGap: z.boolean(), text: z.string() })),
});
export type Making = z.infer<typeof making>;

export const reportSchema = z.strictObject({
  format: z.string(),
  log: z.string(),
  subject: z.strictObject({ system: systemName, from: time.nullable(), until: time.nullable(), timeZone: z.string() }),
  making,
  figures: z.unknown(),
  words,
});

type Frame = Omit<z.infer<typeof reportSchema>, "figures">;

export type FullReport = Frame & { readonly figures: Figures };

/** It has no figures where the log is too damaged to be read. */
export type Report = FullReport | (Frame & { readonly figures: null });

export const NO_WORDS: Words = { names: {}, reasons: {}, profile: null, laterProfile: null };
