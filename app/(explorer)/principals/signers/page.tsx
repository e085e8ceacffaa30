import { CatchingUp } from "../../../../components/list/coverage.tsx";
import { FilterNotice, PagePeriod, Unanswerable } from "../../../../components/list/page-query.tsx";
import { findPeriodTerm, underQuery } from "../../../../components/list/periods.ts";
import { formatMedianTime } from "../../../../components/principals/deciding.ts";
import { PrincipalTabs } from "../../../../components/principals/principal-tabs.tsx";
import { SignerTable } from "../../../../components/principals/signer-table.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { Empty } from "../../../../components/ui/states.tsx";
import { Untrusted } from "../../../../components/ui/untrusted.tsx";
import { isRefusal } from "../../../../flow/refusal.ts";
import { counted, formatCount } from "../../../../flow/wording.ts";
import type { PrincipalRow } from "../../../../gate-worker/audit/index.ts";
import { listPrincipals, listView } from "../../../../gate-worker/audit/index.ts";
import { orRefusal, type PageProps, textIn } from "../../../parameters.ts";
import { requireReader } from "../../../reader.ts";

export const metadata = { title: "Signers" };

const PATH = "/principals/signers";

function headlineOf(fastest: PrincipalRow | undefined, period: string): string {
  if (!fastest) return `Nobody signed a request${underQuery(period)}.`;
  const { name, approved, rejected } = fastest;
  const record = `approved ${formatCount(approved)} of ${counted(approved + rejected, "request")}${underQuery(period)}`;
  return `${name} decides fastest, in a median of ${formatMedianTime(fastest)}, and ${record}.`;
}

export default async function SignersPage({ searchParams }: PageProps) {
  const { services, reader, timeZone } = await requireReader();
  const period = findPeriodTerm(textIn(await searchParams, "q"));
  const answer = await orRefusal(() => listPrincipals(services, reader, { query: period, timeZone }));
  if (isRefusal(answer)) return <Unanswerable path={PATH} refusal={answer.message} />;

  const signers = answer.rows
    .filter(({ medianSeconds }) => medianSeconds !== null)
    .sort((one, other) => (one.medianSeconds ?? 0) - (other.medianSeconds ?? 0));
  const { rows: found } = await listView(services, reader, "findings", {
    query: `finding:rubber-stamping ${period}`,
    timeZone,
  });
  const findings = new Map(
    found.toReversed().flatMap((finding) => (finding.principal ? [[finding.principal.id, finding] as const] : [])),
  );
  return (
    <>
      <PageHeader
        name="Principals"
        title={<Untrusted>{headlineOf(signers[0], period)}</Untrusted>}
        actions={<PagePeriod query={period} />}
      >
        The time to decide runs from a request's opening to the signature. The ledger cannot show what anyone read.
      </PageHeader>
      <PrincipalTabs current="Signers" period={period} />
      <FilterNotice path={PATH} query={period} />
      <CatchingUp coverage={answer.coverage} />
      <Card flush>
        {signers.length > 0 ? (
          <SignerTable rows={signers} findings={findings} period={period} />
        ) : (
          <Empty title="No signatures.">Whoever approves or rejects a request appears here.</Empty>
        )}
      </Card>
    </>
  );
}
