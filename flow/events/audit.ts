import { z } from "zod";
import { commitment, digest, index, principal, systemName } from "./scalars.ts";

export const AUDIT_EVENTS = {
  "finding.raised": z
    .strictObject({
      id: digest.describe("Derived from the rule and its subject, so that a rebuild raises none twice"),
      rule: z.string().regex(/^[a-z-]{1,64}$/),
      severity: z.enum(["critical", "warning"]),
      system: systemName.optional(),
      principal: principal.optional(),
      events: z.array(index).max(64).describe("The events that show it"),
      detail: z.string().max(512).describe("In words, without content"),
    })
    .describe("A replay diverged, an invariant broke, or a control is failing."),

  "finding.acknowledged": z
    .strictObject({ finding: index, note: commitment })
    .describe("An auditor acknowledged a finding."),

  "note.added": z.strictObject({ event: index, note: commitment }).describe("An auditor attached a note to an event."),

  "content.revealed": z
    .strictObject({ event: index, reason: commitment.optional() })
    .describe("Someone was shown an event's content."),

  "value.searched": z
    .strictObject({ found: index.describe("How many events hold it") })
    .describe("Someone searched for an exact value in content above their clearance. The value is not kept."),

  "view.exported": z
    .strictObject({
      view: z.string().max(32),
      query: commitment,
      format: z.string().max(16),
      timeZone: z.string().max(64),
      rows: index,
      size: index.describe("The size of the checkpoint that the export stands on"),
      root: z.string(),
    })
    .describe("Someone exported a view of the explorer."),
};
