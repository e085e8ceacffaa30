import { z } from "zod";
import { LIMITS } from "../limits.ts";

const name = z.string().max(256);

/** An operation that the gate itself runs, without its operands. */
export const operationSchema = z.discriminatedUnion("operation", [
  z.strictObject({
    operation: z.literal("pick"),
    path: z
      .array(z.union([name, z.int()]))
      .max(LIMITS.nesting)
      .describe("An empty path gives the value itself, as chosen by this decider"),
  }),
  z.strictObject({ operation: z.literal("find"), field: name }),
  z.strictObject({ operation: z.literal("parse"), as: z.string().max(4096).describe("A type, as in a policy") }),
  z.strictObject({ operation: z.literal("compare"), operator: z.enum(["<", "<=", ">", ">=", "==", "!="]) }),
  z.strictObject({ operation: z.literal("record"), names: z.array(name).max(LIMITS.parentsPerValue) }),
  z.strictObject({
    operation: z.enum(["concat", "add", "subtract", "multiply", "not", "and", "or", "length", "list"]),
  }),
]);
export type Operation = z.infer<typeof operationSchema>;
