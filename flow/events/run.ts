import { z } from "zod";
import { commitment, declaredName, index, label, personId, runId, systemName } from "./scalars.ts";

export const RUN_EVENTS = {
  "run.opened": z
    .strictObject({
      system: systemName,
      person: personId.nullable().describe("Whom the run acts for"),
      imported: z.boolean().describe("Replayed from a trace, after the fact"),
      details: commitment.describe("Its title, the person's name, the model and the agent's version"),
      model: z.string().optional().describe("A pseudonym of the model's name"),
      agent: z.string().optional().describe("A pseudonym of the agent's version"),
      context: z
        .literal("complete")
        .optional()
        .describe("The host says that all that its model is given enters this run: a trust injection"),
      tree: index.describe("The version of the governed tree at the start"),
      parent: runId.optional(),
      continues: z
        .strictObject({
          run: runId,
          label,
          origins: z.array(
            z.strictObject({
              source: declaredName.nullable(),
              field: declaredName.optional(),
              label,
              endorsed: z.literal(true).optional(),
              unseen: z.literal(true).optional(),
            }),
          ),
          bitsSpent: index,
          listBitsSpent: index.optional(),
        })
        .optional()
        .describe("The conversation's earlier run, which was closed as idle, with its context and its spent bits"),
    })
    .describe("A conversation or task of a system began. The actor is the only key that may use it."),

  "run.forked": z
    .strictObject({
      details: commitment,
      model: z.string().optional(),
      child: runId,
      context: index.nullable().describe("The link of the context that the child starts from"),
    })
    .describe("The run started a child run, which shares its system, person and bit budget."),

  "run.returned": z
    .strictObject({ child: runId, value: index.describe("The child's value"), content: commitment, label })
    .describe("A child run handed a value to this run. It joins the context only when it is read."),

  "run.closed": z
    .strictObject({ returns: index.optional().describe("The value that a child hands to its parent") })
    .describe("The run ended. A proof of this event proves the whole run."),
};
