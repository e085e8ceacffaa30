import { z } from "zod";
import { commitment, index, time } from "./scalars.ts";

export const RECOVERY_EVENTS = {
  "log.recovered": z
    .strictObject({
      restored: index.describe(
        "How many events the database held. Those from there up to this one came from a mirror, without their content",
      ),
      checkpoint: z.string().max(4096).nullable().describe("The newest signed checkpoint that was found, if any"),
      successor: z
        .strictObject({
          origin: z.string().max(1024),
          vkey: z.string().max(2048).describe("The key that signs its checkpoints"),
          after: time.describe("The time of the last event that survived. The gap lasts from then until this event"),
          lost: index.describe("How many events at least are lost. There may have been more"),
        })
        .optional()
        .describe("Where events are or may be lost: the log that takes over the surviving ones, under a new name"),
      reason: commitment,
    })
    .describe("The log was recovered after a restore. No system runs until an admin has reviewed this."),

  "recovery.reviewed": z
    .strictObject({ recovery: index, note: commitment })
    .describe("An admin reviewed a recovery, so systems may be resumed."),
};
