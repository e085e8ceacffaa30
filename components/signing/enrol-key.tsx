"use client";

import { Refusal } from "../../flow/refusal.ts";
import { Button } from "../ui/button.tsx";
import { Fingerprint } from "../ui/icons.tsx";
import { createBrowserKey } from "./browser-key.ts";
import type { ViewerKeyring } from "./keyring.ts";
import { rememberMadeHere } from "./made-here.ts";
import { createPasskey } from "./passkey.ts";
import { useCeremony } from "./use-ceremony.tsx";
import { WaitingKey } from "./waiting-key.tsx";

/** Makes the viewer a signing key wherever one is needed. The page is drawn again once it is enrolled. */
export function EnrolKey({ keyring, passkeyOnly }: { keyring: ViewerKeyring; passkeyOnly?: boolean }) {
  const { perform, isPending, outcome } = useCeremony();

  const enrol = (create: typeof createPasskey) =>
    perform(async () => {
      if (location.origin !== keyring.origin) {
        throw new Refusal("invalid", `Keys are bound to ${keyring.origin}. Open this page there.`);
      }
      const key = await create(keyring);
      rememberMadeHere(key.publicKey);
      return keyring.actions.offer(key);
    });

  if (keyring.waiting) return <WaitingKey waiting={keyring.waiting} keyring={keyring} />;
  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap gap-2">
        <Button
          variant={keyring.keys.length > 0 ? "secondary" : "primary"}
          disabled={isPending}
          onClick={() => enrol(createPasskey)}
        >
          <Fingerprint />
          Create passkey
        </Button>
        {keyring.takesBrowserKeys && !passkeyOnly && (
          <Button disabled={isPending} onClick={() => enrol(createBrowserKey)}>
            Keep a key in this browser
          </Button>
        )}
      </div>
      {outcome}
    </div>
  );
}
