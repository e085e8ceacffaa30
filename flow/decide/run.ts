import type { Body, Draft } from "../events/event.ts";
import { rootRunId } from "../events/streams.ts";
import { requireRight, requireTree } from "../governance/state.ts";
import { Refusal } from "../refusal.ts";
import { joinProvenance } from "../run/provenance.ts";
import { isLive, requestStatus } from "../run/request-status.ts";
import type { CommandSite, Scope } from "../run/scope.ts";
import { requestIn, runAndAncestors, valueIn } from "../run/state.ts";
import { withUnseen } from "../run/unseen.ts";
import { draft, requireRoom } from "./guards.ts";

export type OpenCommand = Omit<Body<"run.opened">, "tree" | "parent">;
export type ForkCommand = Pick<Body<"run.forked">, "details" | "model">;

export function decideOpen(
  place: CommandSite,
  { system, person, imported, details, model, agent, context: word, continues }: OpenCommand,
): Draft[] {
  const { governance, actor, family, runId } = place;
  requireRight(governance, actor, `gate:${system}`);
  if (imported) requireRight(governance, actor, "import");
  if (family.runs.size > 0 || rootRunId(runId) !== runId) throw new Refusal("conflict", "This run exists already.");
  const tree = requireTree(governance, system).index;
  const context = governance.rules.unseenIsUntrusted ? word : undefined;
  return [draft(place, "run.opened", { system, person, imported, details, model, agent, context, tree, continues })];
}

export function decideFork(scope: Scope, { details, model }: ForkCommand): Draft[] {
  const { governance, family, run, system } = scope;
  requireRoom(scope);
  const { nesting } = scope.rules.limits;
  if (runAndAncestors(run).length >= nesting) {
    throw new Refusal("limit", `Child runs nest at most ${nesting} deep (nesting).`);
  }
  const child = `${rootRunId(run.id)}.${family.runs.size}`;
  const { person, imported, context } = run.opened.body;
  const tree = requireTree(governance, system).index;
  return [
    draft(scope, "run.forked", { details, model, child, context: run.context.link }),
    draft(scope, "run.opened", { system, person, imported, details, model, context, tree, parent: run.id }, child),
  ];
}

export const openChildren = ({ family, run }: Scope) =>
  [...family.runs.values()].filter(({ parent, closed }) => parent === run && !closed);

export const liveRequests = ({ family, run, governance, time }: Scope) =>
  [...family.requests.values()].filter(
    (request) => request.run === run.id && isLive(requestStatus(request, governance, time)),
  );

/** Children and requests end first, by commands of their own, so that `run.closed` is the last word on all of them. */
export function decideClose(scope: Scope, { returns }: Body<"run.closed">): Draft[] {
  const { family, run } = scope;
  if (openChildren(scope).length > 0 || liveRequests(scope).length > 0) {
    throw new Refusal("conflict", "The run has a child run or a request that is still open.");
  }
  const closed = draft(scope, "run.closed", { returns });
  if (returns === undefined) return [closed];
  if (!run.parent) throw new Refusal("invalid", "Only a child run can return a value.");

  const value = valueIn(family, run, returns);
  const { label } = joinProvenance(value, withUnseen(scope, run.context));
  const returned = { child: run.id, value: returns, content: value.content.commitment, label };
  return [closed, draft(scope, "run.returned", returned, run.parent.id)];
}

export function decideWithdraw(scope: Scope, { request }: Body<"request.withdrawn">): Draft[] {
  const status = requestStatus(requestIn(scope.family, scope.run, request), scope.governance, scope.time);
  if (!isLive(status)) throw new Refusal("conflict", `The request is ${status}.`);
  return [draft(scope, "request.withdrawn", { request })];
}
