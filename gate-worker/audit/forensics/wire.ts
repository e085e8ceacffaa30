import { z } from "zod";
import { index } from "../../../flow/events/scalars.ts";
import { count, coverage, listSchema, named, shown } from "../api/wire/parts.ts";
import { eventRow } from "../api/wire/rows.ts";

export const trace = z.object({
  subject: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("event"), row: eventRow, content: shown.nullable() }),
    z.object({ kind: z.literal("source"), name: z.string() }),
    z.object({ kind: z.literal("principal"), principals: listSchema(named) }),
  ]),
  calls: count,
  wentAhead: count,
  ways: listSchema(
    z.object({ way: z.enum(["data", "signature", "made", "acted-for", "key", "policy"]), calls: count }),
  ).describe("A call can be reached in several ways"),
  copies: z
    .object({ total: count, first: listSchema(eventRow), isErased: z.boolean() })
    .nullable()
    .describe("Where the very same document entered. Copies of erased content cannot be found"),
  coverage,
});

const hit = z.object({
  ...eventRow.shape,
  within: listSchema(z.string()).describe("The arguments, lists or fields that hold the value"),
  isHidden: z.boolean().describe("It is above the key's clearance there"),
  excerpt: z.object({ before: z.string(), found: z.string(), after: z.string() }).nullable(),
});

export const found = z.object({
  kind: z.enum(["iban", "email", "link", "site", "amount", "code", "text"]).describe("What the value was read as"),
  total: count,
  calls: count.describe("How many of the hits are calls"),
  wentAhead: count,
  hits: listSchema(hit).describe("Oldest first"),
  next: index.nullable().describe("Pass it as `after` for more"),
  partlySearched: count.describe("Large values that were searched only as far as they are indexed"),
  aboveClearance: z.boolean(),
  coverage,
});
