import { pathToFileURL } from "node:url";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { createApp } from "../../gate-worker/core/index.ts";
import { consoleKey } from "../../gate-worker/governance/index.ts";
import { FEATURES } from "../../gate-worker/server/index.ts";
import { type Desk, type Filed, openDesk } from "../../sdk/refine/desk.ts";
import { draftsFrom } from "../../sdk/refine/drafts.ts";

/** Reading the whole log takes as long as it takes. */
const TIMEOUT_MS = 3_600_000;

async function byModel(desk: Desk, file: string): Promise<Filed[]> {
  const { default: model } = await import(pathToFileURL(file).href);
  if (typeof model?.doGenerate !== "function")
    throw new Refusal("invalid", `${file} must export an AI SDK model as its default.`);
  return (await import("../../sdk/refine/by-model.ts")).refineByModel(desk, model);
}

/** The refiner reaches the ledger only through the API, with a key that can read and propose. */
export async function refine(services: Services, system: string, modelFile?: string): Promise<Filed[]> {
  const { secret: key } = await consoleKey(services, "Refine", ["audit", "propose"]);
  const app = createApp(services, FEATURES);
  const desk = await openDesk(
    { url: services.publicUrl, key, timeoutMs: TIMEOUT_MS, fetch: async (url, init) => app.request(url, init) },
    system,
  );
  if (modelFile !== undefined) return byModel(desk, modelFile);
  const filed: Filed[] = [];
  for (const draft of draftsFrom(desk)) filed.push(await desk.propose(draft));
  return filed;
}
