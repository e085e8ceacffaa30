import { z } from "zod";
import { index } from "./scalars.ts";

export const ANCHORING_GOVERNANCE_EVENTS = {};

export const ANCHORING_OPERATION_EVENTS = {
  "anchor.recorded": z
    .strictObject({ kind: z.enum(["sigstore", "rfc3161", "witness"]), size: index, root: z.string() })
    .describe("An outside party vouched for a checkpoint, and its answer was verified."),
};
