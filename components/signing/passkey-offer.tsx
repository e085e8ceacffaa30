import { Card } from "../ui/card.tsx";
import { EnrolKey } from "./enrol-key.tsx";
import type { ViewerKeyring } from "./keyring.ts";

/** For someone who came in by a link that is now spent. */
export function PasskeyOffer({ keyring }: { keyring: ViewerKeyring }) {
  if (keyring.keys.some(({ kind }) => kind === "passkey")) return null;
  return (
    <Card
      title="Keep your way in"
      description="Your link is spent, and this login lasts a week. A passkey signs you in again, and signs what you approve."
      className="print:hidden"
    >
      <EnrolKey keyring={keyring} passkeyOnly />
    </Card>
  );
}
