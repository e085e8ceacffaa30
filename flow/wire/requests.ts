import { z } from "zod";
import { formSchema } from "../content/forms.ts";
import { digest, label, systemName } from "../events/scalars.ts";
import { gap, screening } from "../events/value.ts";
import { isRecord, type Json, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { operationSchema } from "./operation.ts";

/** Bodies arrive as parsed JSON, so whatever is present is content. Its size and depth are checked as it is stored. */
export const content = z.unknown().refine((value) => value !== undefined, "Required") as z.ZodType<Json, Json>;

/** Not `z.record`, which would drop a member named `__proto__` where the gate must see and block it. */
const record = z
  .unknown()
  .refine((value) => isRecord(value as Json), "Expected an object")
  .meta({ type: "object" }) as z.ZodType<JsonObject, JsonObject>;

const name = z.string().min(1).max(256);

export const valueHandle = z.string().regex(/^v\d{1,15}$/, "Not a value's handle");
export const planHandle = z.string().regex(/^p\d{1,15}$/, "Not a plan's handle");

const stricter = label.optional().describe("Joined with the label. It can never raise one");

const choice = {
  plan: planHandle.optional().describe("The plan or branch that decides this, in place of the context"),
  parents: z
    .array(valueHandle)
    .max(LIMITS.parentsPerValue)
    .optional()
    .describe("Added to the parents, never substituted"),
  stricter,
};
export const choiceRequest = z.strictObject(choice);

const details = { title: name.optional(), model: name.optional() };

export const openRequest = z.strictObject({
  system: systemName.optional().describe("May be left out if the key has the gate right on only one"),
  person: name.optional().describe("Whom the run acts for, by the email address that they sign in with"),
  conversation: name.optional().describe("Opening it again, with this key and for this person, gives the same run"),
  agentVersion: name.optional(),
  context: z
    .literal("complete")
    .optional()
    .describe(
      "Your word, on the record, that all that the model is given enters this run. Without it the context is untrusted. A conversation needs it each time that it is opened",
    ),
  ...details,
});

export const forkRequest = z.strictObject(details);

export const closeRequest = z.strictObject({
  returns: valueHandle.optional().describe("A child run's answer to its parent"),
});

export const attestRequest = z.strictObject({
  source: name,
  content: content.optional().describe("Left out for a list, which the gate takes from the governed tree"),
  read: z.boolean().default(true).describe("Whether the model reads it now"),
  ifFixed: z
    .literal(true)
    .optional()
    .describe(
      "It has this source only if the policy pins it or it is the governed base prompt. Otherwise it is history",
    ),
  stricter,
  screening: screening.optional(),
});

export const writeRequest = z.strictObject({ content, ...choice });

export const computeRequest = z.strictObject({
  compute: operationSchema,
  operands: z.array(valueHandle).max(LIMITS.parentsPerValue),
  ...choice,
});

export const readRequest = z.strictObject({ value: valueHandle });

export const unseenRequest = z.strictObject({
  digests: z.array(digest).describe("SHA-256 of a text's UTF-8, or of anything else's RFC 8785 form"),
  own: z.array(digest).optional().describe("Those of them for which an earlier run of the conversation does not count"),
});

export const planRequest = z.strictObject({ content });

export const branchRequest = z.strictObject({
  plan: planHandle,
  condition: valueHandle.describe("A boolean or an integer"),
});

export const callRequest = z.strictObject({
  tool: name,
  arguments: z
    .union([record, z.string()])
    .default({})
    .describe("A string is what a model wrote that was not JSON: a block"),
  forms: z.array(formSchema).optional().describe("Kept with the call, and given back with its decision"),
  handles: z.record(name, valueHandle).optional().describe("Arguments that are passed by handle"),
});

export const callsRequest = z.strictObject({
  calls: z.array(callRequest).min(1).describe("Calls that are sent together share one context"),
  ...choice,
});

export const resumeRequest = z.strictObject({
  ownValues: z
    .boolean()
    .optional()
    .describe("The caller still has the arguments that the record holds only a stand-in for"),
});

export const gapRequest = gap.extend({ content: content.describe("What is known of the calls and their results") });

export const outcomeRequest = z.strictObject({
  status: z.enum(["ok", "error"]).default("ok"),
  aborted: z.literal(true).optional().describe("The tool was never started. With the status `error`, and no result"),
  result: content.optional().describe("The result, or the error's text"),
  reference: name.optional().describe("An outside reference, such as the bank's"),
  stricter,
  screening: screening.optional(),
});
