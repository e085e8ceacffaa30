import type { Body } from "../events/event.ts";
import { goesAhead } from "./call-inputs.ts";
import type { Call, Family, Request } from "./state.ts";

type Decided = Pick<Body<"call.decided">, "resumes"> & {
  readonly facts: Pick<Body<"call.decided">["facts"], "asked" | "repeats">;
};

/** All requests of a run family for one and the same call are known by the first of them. */
export const firstAsking = ({ calls }: Family, { opened }: Request): number =>
  calls.get(opened.body.call)?.decided.body.facts.asked ?? opened.index;

/** Whether a decision is about the very call that a request froze. */
export function isSameCall(family: Family, request: Request, { resumes, facts }: Decided): boolean {
  const { index } = request.opened;
  return resumes === index || facts.repeats === index || facts.asked === firstAsking(family, request);
}

/** Oldest first. */
export function listRequestsFor({ requests, requestsByCall }: Family, { resumes, facts }: Decided): Request[] {
  if ((resumes ?? facts.asked ?? facts.repeats) === undefined) return [];
  const named = [resumes, facts.repeats].flatMap((index) => requests.get(index ?? -1) ?? []);
  const same = new Set([...named, ...(requestsByCall.get(facts.asked ?? -1) ?? [])]);
  return [...same].sort((a, b) => a.opened.index - b.opened.index);
}

/** Each time since the request was opened that its call went ahead, by whatever way. */
export const listGoneAhead = (family: Family, request: Request): Call[] =>
  [...family.calls.values()].filter(
    ({ index, decided: { body } }) =>
      index > request.opened.index && goesAhead(body) && isSameCall(family, request, body),
  );

/** A person said no. */
export const isRefused = ({ recorded }: Request): boolean => recorded === "rejected" || recorded === "revoked";
