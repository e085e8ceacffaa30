import Form from "next/form";
import { AccessTable } from "../../../../components/principals/access-table.tsx";
import { PrincipalTabs } from "../../../../components/principals/principal-tabs.tsx";
import { formatTime } from "../../../../components/time/format-time.ts";
import { ZONE_PARAMETER } from "../../../../components/time/zone-in-address.ts";
import { Button, ButtonLink } from "../../../../components/ui/button.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { TextField } from "../../../../components/ui/field.tsx";
import { Notice } from "../../../../components/ui/notice.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { Empty } from "../../../../components/ui/states.tsx";
import { isRefusal } from "../../../../flow/refusal.ts";
import { counted } from "../../../../flow/wording.ts";
import type { AccessRow } from "../../../../gate-worker/audit/index.ts";
import { listAccess } from "../../../../gate-worker/audit/index.ts";
import { PageCoverage } from "../../../page-coverage.tsx";
import { orRefusal, type PageProps, textIn } from "../../../parameters.ts";
import { requireReader } from "../../../reader.ts";

export const metadata = { title: "Access" };

function headlineOf(rows: readonly AccessRow[], day: string | undefined): string {
  const holders = counted(new Set(rows.map(({ holder }) => holder.id)).size, "principal");
  const grants = counted(rows.length, "grant");
  return day ? `On ${day}, ${holders} held ${grants}.` : `Since the ledger began, ${holders} received ${grants}.`;
}

export default async function AccessPage({ searchParams }: PageProps) {
  const { services, reader, timeZone } = await requireReader();
  const asked = textIn(await searchParams, "day") || formatTime(services.clock(), timeZone, "day");
  const day = asked === "any" ? undefined : asked;
  const rows = await orRefusal(() => listAccess(services, reader, { day, timeZone }));
  const picker = (
    <Form action="/principals/access" prefetch={false} className="flex items-end gap-2">
      <TextField key={day} label={`Day, in ${timeZone}`} type="date" name="day" defaultValue={day} required />
      <input type="hidden" name={ZONE_PARAMETER} value={timeZone} />
      <Button type="submit" variant="primary">
        Show
      </Button>
      <ButtonLink href="/principals/access?day=any">Any day</ButtonLink>
    </Form>
  );

  return (
    <>
      <PageHeader
        name="Principals"
        title={isRefusal(rows) ? "That is not a day." : headlineOf(rows, day)}
        actions={picker}
      >
        Roles, approver groups, API keys and signing keys. A use is an event that needed the grant; reading leaves none.
      </PageHeader>
      <PageCoverage services={services} reader={reader} />
      <PrincipalTabs current="Access" />
      {isRefusal(rows) ? (
        <Notice tone="danger">{rows.message}</Notice>
      ) : (
        <Card flush>
          {rows.length > 0 ? <AccessTable rows={rows} /> : <Empty title="Nobody held any access on that day." />}
        </Card>
      )}
    </>
  );
}
