import { getRequestListener } from "@hono/node-server";
import { anchorStanding } from "../../gate-worker/anchoring/standing.ts";
import { createApp } from "../../gate-worker/api/app.ts";
import { GATE_FEATURES, GATE_PATHS } from "../../gate-worker/gate-features.ts";
import type { Services } from "../../gate-worker/services.ts";
import { Background } from "./background.ts";
import type { Part } from "./parts.ts";
import { passOn } from "./pass-on.ts";

/** Answers what agents wait on, and has a process of its own do all the rest. */
export function gatePart(services: Services, origin: string, databaseUrl: string): Part {
  const background = new Background(services, origin, databaseUrl);
  const features = [...GATE_FEATURES, anchorStanding];
  const answerHere = getRequestListener(createApp(services, features).fetch);
  const start = async () => {
    await background.start();
    return () => background.stop();
  };
  return {
    answer: (request, response) =>
      void (GATE_PATHS.test(request.url ?? "") ? answerHere(request, response) : passOn(request, response, background)),
    features: [...features, { start }],
  };
}
