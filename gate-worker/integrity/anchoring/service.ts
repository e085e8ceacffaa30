import { z } from "zod";
import type { Event } from "../../../flow/events/event.ts";
import type { LogReader } from "../../../ledger/log.ts";

const url = z
  .url({ protocol: /^https?$/, error: "An anchor's address starts with https:// or http://", abort: true })
  .refine((text) => !new URL(text).username && !new URL(text).password, {
    error: "An anchor's address is kept for good, so it may not hold a password",
  });

const json = z.string().max(256 * 1024);

export const serviceSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("witness"),
    vkey: z.string().max(1024),
    url: url.optional().describe("Absent across an air gap"),
  }),
  z.strictObject({
    kind: z.literal("rfc3161"),
    url,
    certificates: z.array(z.base64()).min(1).max(16),
    authorizationVariable: z
      .string()
      .regex(/^[A-Za-z_]\w{0,127}$/, "Give the name of an environment variable, and not its value")
      .optional(),
  }),
  z.strictObject({ kind: z.literal("sigstore"), signingConfig: json, trustedRoot: json }),
]);

/** Where an anchor is, and what its answers are checked against. It is kept in the log, as a permanent text. */
export type Service = z.infer<typeof serviceSchema>;

export async function readAnchorService(log: LogReader, added: Event<"anchor.added">): Promise<Service> {
  return serviceSchema.parse(JSON.parse(await log.text(added.body.service)));
}
