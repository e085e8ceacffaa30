import type { Assertion } from "../../flow/events/request.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { KeyHandle } from "../../gate-worker/governance/index.ts";
import { assertWithBrowserKey } from "./browser-key.ts";
import { assertWithPasskey } from "./passkey.ts";

/**
 * Signs with one of these keys. One that this browser keeps comes first, since it was made for want of an
 * authenticator. What goes wrong is a `Refusal` whose message can be shown as it is.
 */
export async function sign(
  challenge: Uint8Array,
  keys: readonly KeyHandle[],
): Promise<{ key: number; assertion: Assertion }> {
  for (const { key, credential } of keys.filter(({ kind }) => kind === "browser")) {
    const assertion = await assertWithBrowserKey(challenge, credential);
    if (assertion) return { key, assertion };
  }

  const passkeys = new Map(
    keys.filter(({ kind }) => kind === "passkey").map(({ credential, key }) => [credential, key]),
  );
  if (passkeys.size === 0) {
    throw new Refusal("invalid", "None of your signing keys is in this browser. Enrol one under Settings.");
  }
  const { credential, assertion } = await assertWithPasskey(challenge, [...passkeys.keys()]);
  const key = passkeys.get(credential);
  if (key === undefined) throw new Refusal("invalid", "The authenticator answered with another passkey.");
  return { key, assertion };
}
