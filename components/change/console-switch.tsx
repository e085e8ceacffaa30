"use client";

import { setConsoleAction } from "../../app/(explorer)/policies/actions.ts";
import { consoleChallenge } from "../../flow/change/statement.ts";
import type { Keyring } from "../../gate-worker/governance/people/keyring.ts";
import { EnrolKey } from "../signing/enrol-key.tsx";
import { sign } from "../signing/sign.ts";
import { useCeremony } from "../signing/use-ceremony.tsx";
import { Button } from "../ui/button.tsx";

/** `after` is the event that last changed the setting. */
export function ConsoleSwitch({ closed, after, keyring }: { closed: boolean; after: number | null; keyring: Keyring }) {
  const { perform, isPending, outcome } = useCeremony();
  if (keyring.keys.length === 0) {
    return (
      <div className="flex flex-col gap-3">
        <p>To {closed ? "open" : "close"} it, you need a signing key.</p>
        <EnrolKey keyring={keyring} />
      </div>
    );
  }
  const toggle = async () =>
    setConsoleAction(!closed, await sign(consoleChallenge(keyring.log, keyring.person, !closed, after), keyring.keys));
  return (
    <div className="flex flex-col items-start gap-3">
      <Button disabled={isPending} onClick={() => perform(toggle)}>
        Sign and {closed ? "open" : "close"} it
      </Button>
      {outcome}
    </div>
  );
}
