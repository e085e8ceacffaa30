import { verifierPage } from "../../../evidence/browser/verifier-page.ts";
import type { Feature, Services } from "../../core/index.ts";
import { periodically } from "../../core/index.ts";
import { Lead, raiseFinding } from "../../worker/index.ts";
import type { Anchorer } from "./anchorer.ts";
import { findingOfAnchor } from "./findings.ts";
import { liveAnchorer } from "./live.ts";
import { Schedule } from "./schedule.ts";
import { anchorStanding } from "./standing.ts";

const TICK_MS = 500;

export const anchoring: Feature = {
  routes(app, services) {
    anchorStanding.routes(app, services);
    // It holds nothing of this log, and is sent as a download so that it runs apart from the explorer's origin.
    app.get("/verifier.html", async (context) =>
      context.html(await verifierPage(), 200, { "content-disposition": 'attachment; filename="verifier.html"' }),
    );
  },

  async start(services) {
    const { logger } = services;
    const stopStanding = await anchorStanding.start(services);
    const anchorer = await liveAnchorer(services);
    const schedule = new Schedule(services, anchorer);
    const lead = new Lead(services.database, "anchoring");
    const raised = new Set<string>();
    const stops = [
      stopStanding,
      periodically("Anchoring", TICK_MS, logger, async () => {
        if (anchorer.book.standings.length === 0) return lead.resign();
        if (!(await lead.take())) return;
        // Not awaited, or one slow anchor would hold up the others' turns.
        void schedule.tick();
        await raiseFindings(services, anchorer, raised);
      }),
    ];
    return async () => {
      for (const stop of stops) await stop();
      await anchorer.stop();
      await lead.resign();
    };
  },
};

async function raiseFindings(services: Services, { book }: Anchorer, raised: Set<string>): Promise<void> {
  for (const standing of book.standings) {
    const finding = findingOfAnchor(standing, services.clock());
    if (!finding || raised.has(finding.id)) continue;
    await raiseFinding(services, finding);
    raised.add(finding.id);
  }
}
