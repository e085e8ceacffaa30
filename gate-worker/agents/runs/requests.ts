import { setTimeout } from "node:timers/promises";
import type { z } from "zod";
import { requireOwner } from "../../../flow/decide/guards.ts";
import type { RequestStatus } from "../../../flow/events/call.ts";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { GOVERNANCE, runOfStream } from "../../../flow/events/streams.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { requestStatus } from "../../../flow/run/request-status.ts";
import { requestIn } from "../../../flow/run/state.ts";
import { meetsTerms } from "../../../flow/signing/quorum.ts";
import type { requestReply } from "../../../flow/wire/replies.ts";
import type { Services } from "../../core/index.ts";

export interface FoundRequest {
  readonly opened: Event<"request.opened">;
  readonly run: string;
}

/** A request's id is its place in the ledger. */
export async function findRequest({ log }: Services, id: number): Promise<FoundRequest> {
  const size = id < log.head.size ? log.head.size : (await log.refresh()).size;
  const [opened] = id < size ? (await log.leaves([id])).map(assumeEvent) : [];
  if (opened?.type !== "request.opened") throw new Refusal("not-found", "There is no such request.");
  return { opened, run: runOfStream(opened.stream) ?? "" };
}

export function toRequestReply({ publicUrl }: Services, { opened, run }: FoundRequest, status: RequestStatus) {
  const { index: id, body } = opened;
  return { id, run, tool: body.tool, status, expires: body.expires, url: `${publicUrl}/approvals/${id}` };
}

function requestState(
  services: Services,
  key: string,
  { opened, run }: FoundRequest,
): Promise<z.infer<typeof requestReply>> {
  return services.gate.inspect(run, key, (scope) => {
    const { family, governance, time } = scope;
    requireOwner(scope);
    const request = requestIn(family, scope.run, opened.index);
    const status = requestStatus(request, governance, time);
    const hasLapsed = status === "approved" && !meetsTerms(governance, opened.body, request.signatures, time);
    return toRequestReply(services, { opened, run }, hasLapsed ? "open" : status);
  });
}

/** Answers as soon as the request is no longer open, or when the time is up. */
export async function waitForRequest(
  services: Services,
  key: string,
  found: FoundRequest,
  waitMs: number,
  signal: AbortSignal,
) {
  const { log, clock } = services;
  const { stream, body } = found.opened;
  const deadline = performance.now() + Math.min(waitMs, Date.parse(body.expires) - clock());
  for (;;) {
    // Subscribed before the state is read, so that a signature in between is not missed.
    const changed = new AbortController();
    const unsubscribe = log.subscribe((leaves) => {
      if (leaves.some(({ entry }) => entry.stream === stream || entry.stream === GOVERNANCE)) changed.abort();
    });
    try {
      const state = await requestState(services, key, found);
      if (state.status !== "open" || performance.now() >= deadline || signal.aborted) return state;
      await setTimeout(deadline - performance.now(), undefined, {
        signal: AbortSignal.any([changed.signal, signal]),
        ref: false,
      }).catch(() => undefined);
    } finally {
      unsubscribe();
    }
  }
}
