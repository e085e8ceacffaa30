import { notFound } from "next/navigation";
import { callsThatWentAhead } from "../../../../components/calls/went-ahead.ts";
import { CaseBadges } from "../../../../components/cases/badges.tsx";
import { DossierCard, GatherCard, HoldCard, NoteCard, OwnerCard } from "../../../../components/cases/case-forms.tsx";
import { IncidentCard } from "../../../../components/cases/incident-card.tsx";
import { CaseTimeline, ChangesSince } from "../../../../components/cases/timeline.tsx";
import { ShownBriefly } from "../../../../components/content/shown-value.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { Link } from "../../../../components/ui/link.tsx";
import { Notice } from "../../../../components/ui/notice.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { isRefusal } from "../../../../flow/refusal.ts";
import { counted, formatCount } from "../../../../flow/wording.ts";
import { readCase, TIMELINE_PAGE } from "../../../../gate-worker/compliance/index.ts";
import { maySee } from "../../../../gate-worker/governance/index.ts";
import { liveAnchorer } from "../../../../gate-worker/integrity/index.ts";
import { numberIn } from "../../../list/view-in.ts";
import { PageCoverage } from "../../../page-coverage.tsx";
import { orRefusal, type PageProps, requireWholeNumber } from "../../../parameters.ts";
import { AUDITING_ROLES, requireReader } from "../../../reader.ts";
import { classify, drop, gather, hold, notice, update, write } from "../actions.ts";

export async function generateMetadata({ params }: PageProps<"id">) {
  return { title: `Case ${(await params).id}` };
}

const CLOCK_TONES = { running: "warning", overdue: "danger", "awaiting-final": "info", reported: "info" } as const;

export default async function CasePage({ params, searchParams }: PageProps<"id">) {
  const { services, viewer, reader, timeZone } = await requireReader(AUDITING_ROLES);
  const read = await orRefusal(async () => {
    const offset = numberIn(await searchParams, "offset") ?? 0;
    return { offset, file: await readCase(services, reader, requireWholeNumber((await params).id, "A case"), offset) };
  });
  if (isRefusal(read)) notFound();
  const { file, offset } = read;
  const { id, incident, entries, changes } = file;
  const [isOpen, isOfficer] = [file.status !== "closed", maySee(viewer, ["compliance"], file.system)];
  const { standings } = (await liveAnchorer(services)).book;
  const end = offset + file.timeline.length;
  const paging = entries > TIMELINE_PAGE && (
    <>
      {formatCount(offset + 1)} to {formatCount(end)} of {formatCount(entries)}
      {offset > 0 && (
        <Link href={`/cases/${id}?offset=${Math.max(0, offset - TIMELINE_PAGE)}`} className="link">
          Earlier
        </Link>
      )}
      {end < entries && (
        <Link href={`/cases/${id}?offset=${end}`} className="link">
          Later
        </Link>
      )}
      {end < entries && (
        <Link href={`/cases/${id}?offset=${entries - TIMELINE_PAGE}`} className="link">
          Latest
        </Link>
      )}
    </>
  );

  return (
    <>
      <PageHeader
        parent={{ href: "/cases", name: "Cases" }}
        name={`Case ${id}`}
        title={<ShownBriefly value={file.title} length={160} />}
      >
        <CaseBadges row={file} /> A {file.level} case on {file.system}, with {counted(file.events, "event")}
        {file.isPartial && " in the systems that you may read"}
        {file.calls > 0 && `. Among them: ${callsThatWentAhead(file.calls, file.wentAhead)}`}.
      </PageHeader>
      <PageCoverage services={services} reader={reader} />
      {incident && (
        <Notice tone={CLOCK_TONES[incident.clock.state]} title={incident.clock.sentence}>
          {incident.reported === null &&
            "The deadline is the latest that the law allows. Report as soon as a causal link is found or likely."}
        </Notice>
      )}
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="flex min-w-0 flex-col gap-4">
          <Card
            flush
            title="Timeline"
            description="The gathered events, and on shaded lines what people did in the case."
            actions={paging}
          >
            <CaseTimeline file={file} drop={isOpen ? drop : undefined} />
          </Card>
          {isOpen && (
            <div className="grid items-start gap-4 md:grid-cols-2">
              <NoteCard file={file} action={write} />
              <GatherCard file={file} action={gather} />
            </div>
          )}
          <Card
            flush={changes.length > 0}
            title="What was changed since"
            description={`Policy, lists, prompts, mode, profile and keys, since the case's first event.${file.moreChanges > 0 ? ` ${counted(file.moreChanges, "earlier change is", "earlier changes are")} only in the dossier.` : ""}`}
          >
            {changes.length > 0 ? <ChangesSince changes={changes} /> : "Nothing."}
          </Card>
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <IncidentCard
            file={file}
            timeZone={timeZone}
            actions={isOpen && isOfficer ? { classify, notice } : undefined}
          />
          <OwnerCard file={file} action={update} />
          <HoldCard file={file} action={isOfficer ? hold : undefined} />
          <DossierCard
            file={file}
            failingAnchors={standings.flatMap(({ added, failed }) => (failed ? added.body.anchor : []))}
            mayExport={reader.systems === "all"}
            mayExportContent={reader.clearance(null) === "secret"}
          />
        </div>
      </div>
    </>
  );
}
