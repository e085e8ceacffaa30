import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { ROLES } from "../../../flow/events/people.ts";
import { listAccess } from "../../../flow/governance/people.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { findRequest } from "../../agents/index.ts";
import { createReader, reaches } from "../../audit/index.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";

/** How long one reveal keeps a request open to the person who asked. */
const REVEAL_MS = 3_600_000;

export const createRequestReader = (services: Services, person: string) =>
  createReader(services, person, [...ROLES, "group"]);

/** Any grant on its system shows that a request exists. Its content is for those with a role there, or in its groups. */
export async function accessTo(services: Services, person: string, id: number) {
  const reader = createRequestReader(services, person);
  const found = await findRequest(services, id);
  const { system, terms } = found.opened.body;
  if (!reaches(reader, [system])) throw new Refusal("not-found", "There is no such request.");

  const held = listAccess(services.gate.governance, person, currentTime(services), system);
  const hasRole = held.some(({ to }) => "role" in to);
  const isApprover = held.some(({ to }) => "group" in to && terms.some(({ group }) => group === to.group));
  return { reader, found, hasRole, mayRead: hasRole || isApprover, clearance: reader.clearance(system) };
}

/** Whether the event at this index is this person's recent reveal of this request. */
export async function isRevealed({ log, clock }: Services, person: string, id: number, index: number | undefined) {
  if (index === undefined || (index >= log.head.size && index >= (await log.refresh()).size)) return false;
  const [event]: Event[] = (await log.leaves([index])).map(assumeEvent);
  if (event?.type !== "content.revealed") return false;
  return event.actor === person && event.body.event === id && clock() - Date.parse(event.time) < REVEAL_MS;
}
