import { hash, randomBytes } from "node:crypto";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { randomId } from "../core/index.ts";

const NAME_LENGTH = 200;

export const formatSecret = (bytes: Uint8Array): string => `flk_${Buffer.from(bytes).toString("base64url")}`;

/** The secret is shown once. The ledger holds only its hash. */
export async function createKey(
  { gate }: Services,
  actor: string,
  { name, rights }: { name: string; rights: readonly string[] },
  { id, bytes }: { id: string; bytes: Uint8Array } = { id: randomId("k"), bytes: randomBytes(32) },
): Promise<{ id: string; secret: string }> {
  if (name.trim() === "" || name.length > NAME_LENGTH) {
    throw new Refusal("invalid", `A key needs a name of up to ${NAME_LENGTH} characters.`);
  }
  const secret = formatSecret(bytes);
  await gate.record((recorder) =>
    recorder.append("key.created", actor, {
      key: id,
      name: recorder.commit(name.trim()),
      secret: hash("sha256", secret),
      rights: [...new Set(rights)].sort(),
    }),
  );
  return { id, secret };
}

export function revokeKey({ gate }: Services, actor: string, key: string) {
  return gate.record((recorder) => recorder.append("key.revoked", actor, { key }));
}
