import { IncidentWarnings } from "../../../../components/cases/incident-warning.tsx";
import { ProfileForm } from "../../../../components/reports/profile-form.tsx";
import { ReportTabs } from "../../../../components/reports/tabs.tsx";
import { WaitingRetention } from "../../../../components/reports/waiting-retention.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { EventLink } from "../../../../components/ui/event-link.tsx";
import { Notice } from "../../../../components/ui/notice.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { Empty } from "../../../../components/ui/states.tsx";
import { Time } from "../../../../components/ui/time.tsx";
import { PROFILE_FIELD_NAMES } from "../../../../evidence/report/text/wording.ts";
import { listIncidentWarnings } from "../../../../flow/cases/incident.ts";
import { REPORTING_ROLES } from "../../../../flow/governance/permit-compliance.ts";
import { findWait } from "../../../../flow/governance/retention.ts";
import { counted, listed } from "../../../../flow/wording.ts";
import { readProfile } from "../../../../gate-worker/compliance/index.ts";
import { currentTime, liveServices } from "../../../../gate-worker/core/index.ts";
import { maySee } from "../../../../gate-worker/governance/index.ts";
import { requireViewer } from "../../../viewer.ts";
import { saveProfile, undo } from "./actions.ts";

export const metadata = { title: "System profiles" };

export default async function ProfilesPage() {
  const viewer = await requireViewer(...REPORTING_ROLES);
  const services = liveServices();
  const { governance } = services.gate;
  const names = [...governance.systems.keys()].filter((system) => maySee(viewer, REPORTING_ROLES, system)).sort();
  const systems = await Promise.all(
    names.map(async (system) => ({ system, ...(await readProfile(services, system)) })),
  );
  const complete = systems.filter(({ isComplete }) => isComplete).length;
  return (
    <>
      <PageHeader
        name="System profiles"
        title={`${complete} of ${counted(systems.length, "system")} ${complete === 1 ? "has" : "have"} a complete profile.`}
      >
        A profile says what a system is, who answers for it and how long its content is kept. Each save is an event.
      </PageHeader>
      <ReportTabs viewer={viewer} current="System profiles" />
      <IncidentWarnings
        warnings={listIncidentWarnings(governance, ...names.filter((name) => maySee(viewer, ["compliance"], name)))}
      />
      {systems.length === 0 && (
        <Empty title="There is no system yet">Register one with flowledger system create.</Empty>
      )}
      {systems.map(({ system, set, version, profile, gone }) => {
        const wait = findWait(governance, system, currentTime(services));
        const mayEdit = maySee(viewer, ["compliance"], system);
        const purge = governance.routine.purges.get(system);
        const description = (
          <>
            {set ? (
              <>
                Saved <Time value={set.time} /> (<EventLink index={set.index} />
                ).
              </>
            ) : (
              "No profile has been saved."
            )}
            {purge && (
              <>
                {" "}
                Content from before {purge.body.before.slice(0, 10)} is purged (<EventLink index={purge.index} />
                ).
              </>
            )}
          </>
        );
        return (
          <Card key={system} id={system} title={system} description={description} className="max-w-4xl">
            {wait && <WaitingRetention system={system} wait={wait} seen={version} undo={mayEdit ? undo : undefined} />}
            {gone.length > 0 && (
              <div className="mb-4">
                <Notice tone="warning" title="This profile is incomplete.">
                  Erased or lost since it was saved: {listed(gone.map((name) => PROFILE_FIELD_NAMES[name]))}.
                </Notice>
              </div>
            )}
            <ProfileForm action={saveProfile} system={system} profile={profile} version={version} mayEdit={mayEdit} />
          </Card>
        );
      })}
    </>
  );
}
