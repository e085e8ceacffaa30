"use server";

import { redirect } from "next/navigation";
import { REPORTING_ROLES } from "../../../flow/governance/permit-compliance.ts";
import { orderReport } from "../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../gate-worker/core/index.ts";
import { attempt, readField } from "../../attempt.ts";
import { requireViewer } from "../../viewer.ts";
import { periodIn } from "./period.ts";

export async function order(data: FormData) {
  const viewer = await requireViewer(...REPORTING_ROLES);
  return attempt(async () => {
    const ordered = await orderReport(liveServices(), viewer.person, {
      system: readField(data, "system"),
      ...periodIn(data),
    });
    redirect(`/reports/${ordered.index}`);
  });
}
