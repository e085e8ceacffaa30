import { Refusal } from "../../flow/refusal.ts";
import { keyBySecret } from "../governance/keys.ts";
import type { Services } from "../services.ts";

/** The id of the key in an `Authorization` header. */
export async function authenticate({ gate, log, database }: Services, header: string | undefined): Promise<string> {
  const secret = /^Bearer +(\S+)$/i.exec(header ?? "")?.[1];
  if (!secret) throw new Refusal("unauthenticated", 'Send a key as "Authorization: Bearer KEY".');
  // Another instance may have made the key a moment ago.
  if (!database.embedded && !keyBySecret(gate.governance, secret)) await log.refresh();
  const key = keyBySecret(gate.governance, secret);
  if (!key || key.revoked) throw new Refusal("unauthenticated", "This key is unknown or has been revoked.");
  return key.created.body.key;
}
