import { FirstSteps } from "../../components/first-run/first-steps.tsx";
import { PasskeyOffer } from "../../components/signing/passkey-offer.tsx";
import { PageHeader } from "../../components/ui/page-header.tsx";
import { hasGatedCall } from "../../gate-worker/audit/index.ts";
import { readReadiness } from "../../gate-worker/change/index.ts";
import { currentTime } from "../../gate-worker/core/index.ts";
import type { Reading } from "../reader.ts";
import { isAdmin } from "./settings/admin.ts";
import { readViewerKeyring } from "./settings/viewer-keyring.ts";

/** In place of the overview, while there is no system. */
export async function EmptyLedger({ reading: { services, viewer } }: { reading: Reading }) {
  return (
    <div className="flex max-w-4xl flex-col gap-5">
      <PageHeader name="Overview" title="No agent is governed yet.">
        {isAdmin(viewer) ? "These steps lead to a first blocked call." : "An admin can create the first system."}
      </PageHeader>
      {viewer.login.via === "invite" && <PasskeyOffer keyring={await readViewerKeyring(services, viewer.person)} />}
      {isAdmin(viewer) && <FirstSteps readiness={undefined} hasCall={false} />}
    </div>
  );
}

/** For an admin, until the newest system has had a call and its quorums can be met. */
export async function StepsLeft({ reading: { services, viewer, reader } }: { reading: Reading }) {
  const { governance } = services.gate;
  const system = [...governance.systems.keys()].at(-1);
  if (system === undefined || !isAdmin(viewer)) return null;
  const readiness = readReadiness(governance, system, currentTime(services));
  const hasCall = await hasGatedCall(services, reader, system);
  if (hasCall && readiness.shortfalls.length === 0) return null;
  return <FirstSteps readiness={readiness} hasCall={hasCall} />;
}
