import { z } from "zod";
import { confidentiality, index, systemName, time } from "../../../../flow/events/scalars.ts";
import { INJECTION_KINDS } from "../../../../flow/trust-injections.ts";
import { count, coverage, listSchema, moment, named, viewRecord } from "./parts.ts";

export const principalRow = z
  .object({
    ...named.shape,
    injections: count,
    byKind: z.record(z.enum(INJECTION_KINDS), count),
    bits: count,
    approved: count,
    rejected: count,
    approvalRate: z.number().nullable().describe("From 0 to 1. Null for someone who has decided nothing"),
    medianSeconds: z.number().nullable().describe("From a request's opening to their signature"),
    lastActive: moment.nullable(),
  })
  .meta({ id: "PrincipalRow" });

export const principals = z.object({ rows: listSchema(principalRow), coverage });

export const listCheck = z.object({
  size: count.describe("How many events the list covers"),
  read: count.describe("How many events this check read"),
  sealedSince: z
    .string()
    .nullable()
    .describe("If it went on from the sealed result of earlier checks, when the first began"),
  root: z.string().describe("The tree's root at that size, in base64"),
  view: viewRecord,
  shown: count.describe("Of those listed for the query's period, how many its other terms leave"),
  listed: count,
  inLedger: count,
  missing: listSchema(index).describe("In the ledger and not in the list: the first 100"),
  extra: listSchema(index).describe("In the list and not in the ledger: the first 100"),
});

export const heatMap = z.object({
  principals: listSchema(named),
  tools: listSchema(z.string()),
  counts: listSchema(listSchema(count)).describe("A row for each principal, with a count for each tool"),
});

const accessRow = z.object({
  index: index.describe("The event that granted it"),
  holder: named,
  kind: z.enum(["role", "group", "key", "signing-key"]),
  what: z.string().describe("The role, the group, the key's rights, or the kind of signing key"),
  systems: z.union([z.literal("all"), listSchema(systemName)]),
  clearance: confidentiality.nullable(),
  grantedBy: named,
  granted: time,
  expires: time.nullable(),
  revoked: moment.extend({ by: named }).nullable(),
  lastUsed: moment.nullable().describe("The last event that needed it, up to the end of the day asked for"),
});

export const access = z.object({ rows: listSchema(accessRow) });
