import type { Feature } from "../../core/index.ts";
import { periodically } from "../../core/index.ts";
import { installAnchorer, openAnchorer } from "./open-anchorer.ts";
import { followRotations, keepKeyInForce } from "./rotate.ts";

/** Another instance's new key may take a while to be copied into this one's folder. */
const KEY_CHECK_MS = 5000;

/** The part of anchoring that a gate needs: whether the anchors are overdue, and which key signs. It contacts nobody. */
export const anchorStanding = {
  // Before the first request, which may come before `start`.
  routes: (_, services) => installAnchorer(services),

  async start(services) {
    const { logger } = services;
    const stopFollowing = followRotations(services);
    const { book } = await openAnchorer(services);
    const stopReading = book.follow((error) => logger.error({ err: error }, "Reading the anchors' events failed"));
    const stopChecking = periodically("Following the log's key", KEY_CHECK_MS, logger, () => keepKeyInForce(services));
    return () => {
      stopFollowing();
      stopReading();
      return stopChecking();
    };
  },
} satisfies Feature;
