import { hash } from "node:crypto";
import { formatUnexpiredTerm, listView } from "../audit/index.ts";
import type { Services } from "../core/index.ts";
import { liveRequests } from "./queue.ts";
import { readStanding } from "./standing.ts";
import { accessTo, createRequestReader } from "./view/access.ts";

async function ofRequest(services: Services, person: string, id: number) {
  const { found } = await accessTo(services, person, id);
  const { status } = await readStanding(services, id);
  const [last] = await services.log.streamTail(found.opened.stream, 1);
  return [status, last?.entry.index];
}

async function ofQueue(services: Services, person: string) {
  const live = await liveRequests(services, person);
  const reader = createRequestReader(services, person);
  const query = await formatUnexpiredTerm(services, reader);
  const { total } = await listView(services, reader, "requests", { query }, { limit: 1 });
  return [total, live.map(({ index, signatures }) => [index, signatures.length])];
}

/** Changes when a request's page, or without an id the queue, may be out of date. It costs far less than the page. */
export async function readPulse(services: Services, person: string, id?: number): Promise<string> {
  const state = await (id === undefined ? ofQueue(services, person) : ofRequest(services, person, id));
  return hash("sha256", JSON.stringify([services.gate.governance.index, state]), "base64url");
}
