import type { SigningKey } from "../../flow/governance/people.ts";
import type { Keyring } from "../../gate-worker/governance/index.ts";
import { keyCode } from "../signing/key-code.ts";
import type { FormAction } from "../ui/action-form.tsx";
import { Badge } from "../ui/badge.tsx";
import { ByWhom, type Namer } from "./by-whom.tsx";
import { Confirm } from "./confirm.tsx";
import { Row, Rows } from "./rows.tsx";

interface SigningKeyListProps {
  keys: readonly SigningKey[];
  keyring: Keyring;
  nameOf: Namer;
  revokeAction: FormAction;
}

function standingOf({ enrolled, revoked }: SigningKey, keyring: Keyring): string | undefined {
  if (revoked) return "Revoked";
  if (enrolled.body.origin !== keyring.origin) return `Made for ${enrolled.body.origin}`;
  return keyring.keys.some(({ key }) => key === enrolled.index) ? undefined : "Browser keys are off";
}

export function SigningKeyList({ keys, keyring, nameOf, revokeAction }: SigningKeyListProps) {
  const warning = keyring.keys.length > 1 ? "Its unused approvals lapse." : "A new key will need an admin's signature.";
  return (
    <Rows label="Signing keys">
      {keys.toReversed().map((key) => {
        const { enrolled, revoked } = key;
        const standing = standingOf(key, keyring);
        const revoke = (
          <Confirm action={revokeAction} fields={{ key: enrolled.index }} verb="Revoke" warning={warning} />
        );
        return (
          <Row
            key={enrolled.index}
            past={standing !== undefined}
            title={
              <>
                {enrolled.body.kind === "passkey" ? "Passkey" : "Browser key"}
                <code className="font-normal text-muted">{keyCode(enrolled.body.publicKey)}</code>
                {standing && <Badge>{standing}</Badge>}
              </>
            }
            aside={!revoked && revoke}
          >
            <ByWhom verb={enrolled.body.vouchedBy ? "Vouched for" : "Enrolled"} event={enrolled} nameOf={nameOf} />
            {revoked && <ByWhom verb="Revoked" event={revoked} nameOf={nameOf} />}
          </Row>
        );
      })}
    </Rows>
  );
}
