import { redirect } from "next/navigation";
import { ZONE_PARAMETER } from "../../../../components/time/zone-in-address.ts";
import { DeadEnd } from "../../../../components/ui/states.tsx";
import { findViewPage, listSavedViews, sealQuery } from "../../../../gate-worker/audit/index.ts";
import { PageCoverage } from "../../../page-coverage.tsx";
import type { PageProps } from "../../../parameters.ts";
import { requireReader } from "../../../reader.ts";

export const metadata = { title: "Saved view" };

/** The lasting address of a saved view, which a notice links to. */
export default async function SavedViewPage({ params }: PageProps<"id">) {
  const { services, reader } = await requireReader();
  const { id } = await params;
  const saved = (await listSavedViews(services, reader)).find(({ index }) => String(index) === id);
  if (!saved) {
    return (
      <>
        <PageCoverage services={services} reader={reader} />
        <DeadEnd title="There is no such saved view for you.">
          It was removed or erased, is not shared, or is about systems or content beyond your access.
        </DeadEnd>
      </>
    );
  }
  const [path, query] = findViewPage(saved);
  redirect(
    `${path}?${new URLSearchParams({ q: sealQuery(services, reader, query), [ZONE_PARAMETER]: saved.timeZone })}`,
  );
}
