import type { z } from "zod";
import { liveRequests, openChildren } from "../../../flow/decide/run.ts";
import type { Event } from "../../../flow/events/event.ts";
import { runOfStream } from "../../../flow/events/streams.ts";
import { type Governance, requireRight } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Continuation } from "../../../flow/run/carried.ts";
import { valueIn } from "../../../flow/run/state.ts";
import type { forkRequest, openRequest } from "../../../flow/wire/requests.ts";
import type { Services, Session } from "../../core/index.ts";
import { describeMode } from "./mode.ts";

export type RunDetails = Omit<z.infer<typeof openRequest>, "system">;

/** The system that the key named, or the only one that it has the gate right on. */
export function systemFor(governance: Governance, key: string, named: string | undefined): string {
  const systems = [...(governance.keys.get(key)?.rights ?? [])].flatMap((right) => /^gate:(.+)/.exec(right)?.[1] ?? []);
  if (named === undefined && systems.length > 1) throw new Refusal("invalid", `Name a system: ${systems.join(", ")}.`);
  const system = named ?? systems[0] ?? "SYSTEM";
  requireRight(governance, key, `gate:${system}`);
  return system;
}

function detailsOf({ pseudonyms }: Services, session: Session, details: RunDetails) {
  const { title = null, person = null, model = null, agentVersion = null } = details;
  return {
    details: session.keep({ title, person, model, agentVersion }),
    model: model === null ? undefined : pseudonyms.of("model", model),
  };
}

export function openRun(
  services: Services,
  session: Session,
  run: string,
  opening: RunDetails & { system: string; imported: boolean; continues?: Continuation | undefined },
): void {
  const { pseudonyms } = services;
  const { system, imported, person, agentVersion, context, continues } = opening;
  session.execute(run, {
    type: "run.opened",
    body: {
      system,
      imported,
      context,
      continues,
      person: person === undefined ? null : pseudonyms.person(person),
      agent: agentVersion === undefined ? undefined : pseudonyms.of("agent", agentVersion),
      ...detailsOf(services, session, opening),
    },
  });
}

export function forkRun(services: Services, session: Session, run: string, details: z.infer<typeof forkRequest>): void {
  session.execute(run, { type: "run.forked", body: detailsOf(services, session, details) });
}

/** Ends the run's children and withdraws its requests first. */
export function closeRun(session: Session, run: string, returns?: number): void {
  const { scope } = session.evidence(run, "run.closed");
  if (returns !== undefined) session.restate(valueIn(scope.family, scope.run, returns).content.commitment);
  for (const child of openChildren(scope)) closeRun(session, child.id);
  for (const { opened } of liveRequests(scope)) {
    session.execute(run, { type: "request.withdrawn", body: { request: opened.index } });
  }
  session.execute(run, { type: "run.closed", body: { returns } });
}

export function toRunReply(services: Services, { stream, body }: Event<"run.opened">) {
  const run = runOfStream(stream) ?? "";
  return {
    run,
    ...describeMode(services, body.system),
    system: body.system,
    tree: body.tree,
    url: `${services.publicUrl}/runs/${run}`,
    continues: body.continues?.run,
  };
}
