import { CatchingUp, completeUpTo } from "../../../components/list/coverage.tsx";
import { FilterNotice, PagePeriod, Unanswerable } from "../../../components/list/page-query.tsx";
import { findPeriodTerm, underQuery } from "../../../components/list/periods.ts";
import { PrincipalTable } from "../../../components/principals/principal-table.tsx";
import { PrincipalTabs } from "../../../components/principals/principal-tabs.tsx";
import { TrustHeatMap } from "../../../components/trust/heat-map.tsx";
import { Card } from "../../../components/ui/card.tsx";
import { PageHeader } from "../../../components/ui/page-header.tsx";
import { isRefusal } from "../../../flow/refusal.ts";
import { counted, formatCount } from "../../../flow/wording.ts";
import { listPrincipals, readHeatMap } from "../../../gate-worker/audit/index.ts";
import { orRefusal, type PageProps, textIn } from "../../parameters.ts";
import { requireReader } from "../../reader.ts";

export const metadata = { title: "Principals" };

export default async function PrincipalsPage({ searchParams }: PageProps) {
  const { services, reader, timeZone } = await requireReader();
  const query = textIn(await searchParams, "q");
  const question = { query, timeZone };
  const answer = await orRefusal(() =>
    Promise.all([listPrincipals(services, reader, question), readHeatMap(services, reader, question)]),
  );
  if (isRefusal(answer)) return <Unanswerable path="/principals" refusal={answer.message} />;

  const [{ rows, coverage }, heatMap] = answer;
  const answering = rows.filter(({ injections }) => injections > 0).length;
  return (
    <>
      <PageHeader
        name="Principals"
        title={`${formatCount(answering)} of ${counted(rows.length, "principal")} injected trust${underQuery(query)}.`}
        actions={<PagePeriod query={query} />}
      >
        A principal is a person, a key, or the console: whoever holds the host.
      </PageHeader>
      <PrincipalTabs current="Trust injected" period={findPeriodTerm(query)} />
      <FilterNotice path="/principals" query={query} />
      <CatchingUp coverage={coverage} />
      <Card
        flush
        title="By kind"
        description={`Several principals can answer for one injection. ${completeUpTo(coverage)}.`}
      >
        <PrincipalTable rows={rows} query={query} />
      </Card>
      <Card
        flush
        title="By tool"
        description="The principals and tools with the most. Changes and grants concern no tool."
      >
        <TrustHeatMap map={heatMap} query={query} />
      </Card>
    </>
  );
}
