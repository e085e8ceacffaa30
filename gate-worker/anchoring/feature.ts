import { verifierPage } from "../../evidence/browser/verifier-page.ts";
import type { Feature } from "../feature.ts";
import { raiseFinding } from "../findings/raise.ts";
import { periodically } from "../periodically.ts";
import type { Services } from "../services.ts";
import type { Anchorer } from "./anchorer.ts";
import { anchorerOf, installAnchorer } from "./anchorer-of.ts";
import { findingOfAnchor } from "./findings.ts";
import { keepKeyInForce } from "./rotate.ts";
import { Schedule } from "./schedule.ts";

const TICK_MS = 500;
/** Another instance's new key may take a while to be copied into this one's folder. */
const KEY_CHECK_MS = 5000;

export const anchoring: Feature = {
  routes(app, services) {
    // Before the first request, which may come before `start`.
    installAnchorer(services);
    // It holds nothing of this log, and is sent as a download so that it runs apart from the explorer's origin.
    app.get("/verifier.html", async (context) =>
      context.html(await verifierPage(), 200, { "content-disposition": 'attachment; filename="verifier.html"' }),
    );
  },

  async start(services) {
    const { logger } = services;
    const anchorer = await anchorerOf(services);
    const schedule = new Schedule(services, anchorer);
    const raised = new Set<string>();
    const stops = [
      anchorer.book.follow((error) => logger.error({ err: error }, "Reading the anchors' events failed")),
      periodically("Following the log's key", KEY_CHECK_MS, logger, () => keepKeyInForce(services)),
      periodically("Anchoring", TICK_MS, logger, async () => {
        // Not awaited, or one slow anchor would hold up the others' turns.
        void schedule.tick();
        await raiseFindings(services, anchorer, raised);
      }),
    ];
    return async () => {
      for (const stop of stops) await stop();
      await anchorer.stop();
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
