"use client";

import { consoleChallenge } from "../../flow/change/statement.ts";
import { EnrolKey } from "../signing/enrol-key.tsx";
import type { ViewerKeyring } from "../signing/keyring.ts";
import { sign } from "../signing/sign.ts";
import { useCeremony } from "../signing/use-ceremony.tsx";
import type { ActionResult } from "../ui/action-form.tsx";
import { Button } from "../ui/button.tsx";

interface ConsoleSwitchProps {
  closed: boolean;
  /** The event that last changed the setting. */
  after: number | null;
  keyring: ViewerKeyring;
  action(closed: boolean, signature: unknown): Promise<ActionResult>;
}

export function ConsoleSwitch({ closed, after, keyring, action }: ConsoleSwitchProps) {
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
    action(!closed, await sign(consoleChallenge(keyring.log, keyring.person, !closed, after), keyring.keys));
  return (
    <div className="flex flex-col items-start gap-3">
      <Button disabled={isPending} onClick={() => perform(toggle)}>
        Sign and {closed ? "open" : "close"} it
      </Button>
      {outcome}
    </div>
  );
}
