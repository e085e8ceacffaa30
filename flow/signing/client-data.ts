import { z } from "zod";

/** Chromium adds this to some assertions, at random. */
const CHROMIUM_NOTE = "do not compare clientDataJSON against a template. See https://goo.gl/yabPex";

/**
 * The signer's machine writes the client data, and it goes into a leaf that can never be erased. So beside the members
 * of WebAuthn section 5.8.1 it may hold only what browsers are known to add, and no free text.
 */
const clientData = z.strictObject({
  type: z.string(),
  challenge: z.string(),
  origin: z.string(),
  crossOrigin: z.boolean().optional(),
  tokenBinding: z.strictObject({ status: z.enum(["supported", "not-supported"]) }).optional(),
  other_keys_can_be_added_here: z.literal(CHROMIUM_NOTE).optional(),
  androidPackageName: z
    .string()
    .max(48)
    .regex(/^[a-z]+(\.[a-z][a-z_]*)+$/)
    .optional(),
  clientExtensions: z.strictObject({}).optional(),
  hashAlgorithm: z.literal("SHA-256").optional(),
});

/** Nothing, if it holds more than a browser puts there. Throws if it is not JSON. */
export function parseClientData(bytes: Uint8Array): z.infer<typeof clientData> | undefined {
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  const parsed: unknown = JSON.parse(text);
  // A repeated member is lost in parsing, and would still be in the leaf. Android escapes its slashes.
  if (JSON.stringify(parsed) !== text.replaceAll("\\/", "/") || text.includes('"__proto__"')) return undefined;
  return clientData.safeParse(parsed).data;
}
