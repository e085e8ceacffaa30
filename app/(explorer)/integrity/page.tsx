import { AnchorTable } from "../../../components/integrity/anchor-table.tsx";
import { CheckCard } from "../../../components/integrity/check-card.tsx";
import { Downloads } from "../../../components/integrity/downloads.tsx";
import { MirrorCard } from "../../../components/integrity/mirror-card.tsx";
import { PackForm } from "../../../components/integrity/pack-form.tsx";
import { RecoveryCard } from "../../../components/integrity/recovery-card.tsx";
import { ReplayCard } from "../../../components/integrity/replay-card.tsx";
import { describeStanding, Reaches, Warnings } from "../../../components/integrity/standing.tsx";
import { CheckpointTable, Lanes } from "../../../components/integrity/timeline.tsx";
import { ActionForm, SubmitButton } from "../../../components/ui/action-form.tsx";
import { ButtonLink } from "../../../components/ui/button.tsx";
import { Card } from "../../../components/ui/card.tsx";
import { PageHeader } from "../../../components/ui/page-header.tsx";
import { Empty } from "../../../components/ui/states.tsx";
import { ROLES } from "../../../flow/events/people.ts";
import { administers } from "../../../flow/governance/people.ts";
import { recoveriesView, unreviewedRecovery } from "../../../flow/governance/recovery.ts";
import { EXPORTING_ROLES, isClearedForContent } from "../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../gate-worker/core/index.ts";
import { holdsRole, namer } from "../../../gate-worker/governance/index.ts";
import {
  liveAnchorer,
  mirrorStatus,
  readAnchorTimeline,
  readCheckStatus,
  readIntegrity,
  statedTrust,
} from "../../../gate-worker/integrity/index.ts";
import { recoveryChecklist } from "../../../gate-worker/server/index.ts";
import { replayStatus } from "../../../gate-worker/worker/index.ts";
import { listFingerprints } from "../../../ledger/format/fingerprint.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import { viewerTimeZone } from "../../preferences.ts";
import { requireViewer } from "../../viewer.ts";
import { anchorNow, checkPack, review } from "./actions.ts";

export const metadata = { title: "Integrity" };

const AWAITS_REVIEW = "The log was recovered after a restore, and every system is stopped until an admin reviews that.";
const FAILED_CHECK = "The stored log was altered: it failed its last check, and reports say so.";

export default async function IntegrityPage({ searchParams }: { searchParams: Promise<{ before?: string }> }) {
  const viewer = await requireViewer(...ROLES);
  const services = liveServices();
  const asked = String((await searchParams).before);
  const before = /^\d{1,15}$/.test(asked) ? Number(asked) : undefined;
  const integrity = await readIntegrity(services, await liveAnchorer(services));
  const timeline = await readAnchorTimeline(services, before);
  const [newest] = timeline.events;
  const { anchors } = integrity;
  const { governance } = services.gate;
  const recoveries = recoveriesView(governance);
  const fingerprints = listFingerprints(nodeSha256, await statedTrust(services.log, governance, "in force"));
  const unreviewed = unreviewedRecovery(governance);
  const check = await readCheckStatus(services);
  const hasFailed = Boolean(check.failed ?? check.unreadable);
  const standing = hasFailed ? FAILED_CHECK : describeStanding(integrity);

  return (
    <>
      <PageHeader name="Integrity" title={unreviewed ? AWAITS_REVIEW : standing}>
        New events follow version {governance.rulesVersion} of the rules.
      </PageHeader>
      {recoveries.length > 0 && (
        <RecoveryCard
          recoveries={recoveries}
          checklist={recoveryChecklist(governance)}
          review={viewer.access.some(administers) ? review : undefined}
          nameOf={await namer(services)}
        />
      )}
      {hasFailed && <CheckCard status={check} />}
      <Warnings integrity={integrity} />
      <Reaches integrity={integrity} />

      {anchors.length > 0 && (
        <Card flush title="Anchors">
          <AnchorTable anchors={anchors} />
          {anchors.some(({ everySeconds }) => everySeconds !== null) && (
            <ActionForm action={anchorNow} className="flex flex-col gap-3 border-t px-4 py-3">
              <SubmitButton variant="secondary">Anchor now</SubmitButton>
            </ActionForm>
          )}
        </Card>
      )}

      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Card title="Evidence pack" description="A zip that verifies with no database and no network.">
          {holdsRole(viewer, EXPORTING_ROLES) ? (
            <PackForm
              check={checkPack}
              timeZone={await viewerTimeZone()}
              mayAddContent={viewer.access.some(isClearedForContent)}
            />
          ) : (
            <p className="text-muted">
              An auditor or a compliance officer can export one. An admin gives those roles, under Settings.
            </p>
          )}
        </Card>
        <div className="flex min-w-0 flex-col gap-5">
          {!hasFailed && <CheckCard status={check} />}
          <ReplayCard status={await replayStatus(services)} />
          <MirrorCard status={await mirrorStatus(services)} />
          <Downloads integrity={integrity} fingerprints={fingerprints} />
        </div>
      </div>

      <Card
        flush
        id="timeline"
        title="Checkpoints and their anchors"
        actions={
          <>
            {before !== undefined && (
              <ButtonLink size="small" href="/integrity#timeline">
                Newest
              </ButtonLink>
            )}
            {timeline.before !== undefined && (
              <ButtonLink size="small" href={`/integrity?before=${timeline.before}#timeline`}>
                Older
              </ButtonLink>
            )}
          </>
        }
      >
        {newest ? (
          <>
            <Lanes events={timeline.events} until={before === undefined ? integrity.now : Date.parse(newest.time)} />
            <CheckpointTable events={timeline.events} />
          </>
        ) : (
          <Empty title="No checkpoint was anchored.">
            Each answer of an anchor, and each outage, will be listed here.
          </Empty>
        )}
      </Card>
    </>
  );
}
