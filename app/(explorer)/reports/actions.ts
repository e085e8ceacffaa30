"use server";

import { redirect } from "next/navigation";
import { REPORTING_ROLES } from "../../../flow/governance/permit-compliance.ts";
import { orderReport } from "../../../gate-worker/compliance/reports/orders.ts";
import { liveServices } from "../../../gate-worker/core/services.ts";
import { attempt, textOf } from "../../attempt.ts";
import { requireViewer } from "../../viewer.ts";
import { periodIn } from "./period.ts";

export async function order(data: FormData) {
  const viewer = await requireViewer(...REPORTING_ROLES);
  return attempt(async () => {
    const ordered = await orderReport(liveServices(), viewer.person, {
      system: textOf(data, "system"),
      ...periodIn(data),
    });
    redirect(`/reports/${ordered.index}`);
  });
}
