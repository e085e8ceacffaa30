import { hash } from "node:crypto";
import type { ProposingAgent } from "../../flow/change/capability.ts";
import { type CheckedTree, checkTree, listChanges } from "../../flow/change/checked-tree.ts";
import { diffBetween, patched, readDiff } from "../../flow/change/diff.ts";
import { computeEffect } from "../../flow/change/effect.ts";
import { objectionToMeaning, objectionToPaths } from "../../flow/change/proposal-gate.ts";
import { proposalsView, statusOfProposal } from "../../flow/change/proposals.ts";
import { changedPaths, type Files } from "../../flow/change/tree.ts";
import type { Event } from "../../flow/events/event.ts";
import { principalKind } from "../../flow/events/scalars.ts";
import { requireBase, requireProposer } from "../../flow/governance/permit-change.ts";
import type { PolicyShelf } from "../../flow/governance/policy-shelf.ts";
import { isPolicyError } from "../../flow/policy/parse.ts";
import { isRefusal, Refusal } from "../../flow/refusal.ts";
import type { Proposing } from "../../flow/wire/change.ts";
import { registeredNames } from "../audit/index.ts";
import type { Services } from "../core/index.ts";
import { currentTime } from "../core/index.ts";
import { readTree, requireVersion, type Snapshot } from "../governance/index.ts";
import { readCitations } from "./citations.ts";
import { refuse } from "./refuse.ts";
import { restoredFiles } from "./restore.ts";

async function agentOf(services: Services, actor: string, system: string): Promise<ProposingAgent | undefined> {
  const key = services.gate.governance.keys.get(actor);
  if (!key) return undefined;
  const name = (await registeredNames(services)).get(actor);
  // With its name erased, any definition could be its own.
  return { name: name ?? "", runsSystem: name === undefined || key.rights.has(`gate:${system}`) };
}

function baseFor(services: Services, actor: string, system: string, base: number): Promise<Snapshot> {
  const { governance } = services.gate;
  requireProposer(governance, { actor, time: currentTime(services) }, system);
  requireBase(governance, system, base);
  return readTree(services, requireVersion(governance, system));
}

function assess({ gate }: Services, { tree }: Snapshot, before: CheckedTree, after: CheckedTree) {
  if (changedPaths(before.files, after.files).length === 0) throw new Refusal("invalid", "This changes nothing.");
  const stated = { system: tree.body.system, base: tree.index, lists: listChanges(before, after) };
  const effect = computeEffect(gate.governance, stated, after.policy);
  const { direction, quorums } = effect;
  return { effect, body: { ...stated, policy: hash("sha256", after.policyText), direction, quorums } };
}

/** A list's fault quotes the cell. Only a person who edited the list, and so was shown it, is told more than where. */
function checkProposed(actor: string, base: Snapshot, files: Files, policies: PolicyShelf): CheckedTree {
  try {
    return checkTree(files, policies);
  } catch (error) {
    const hasSeenList =
      principalKind(actor) !== "key" && changedPaths(base.files, files).every((path) => path.startsWith("lists/"));
    if (hasSeenList || !isRefusal(error) || isPolicyError(error) || !error.message.startsWith("The list ")) throw error;
    const [list, row = ""] = [error.message.split(" ")[2], / in row \d+/.exec(error.message)?.[0]];
    throw new Refusal("invalid", `The list ${list} would not fit the policy${row}.`);
  }
}

/** A proposer who asks again gets the same proposal. After a person's no, it does not get to ask again. */
async function sameProposal({ gate, log }: Services, actor: string, base: number, diff: string) {
  const own = [...proposalsView(gate.governance).values()].filter(
    ({ proposed }) => proposed.actor === actor && proposed.body.base === base,
  );
  const diffs = await log.content(own.map(({ proposed }) => ({ at: proposed.index, commitment: proposed.body.diff })));
  const same = own.findLast(({ proposed }) => diffs.get(proposed.body.diff)?.content === diff);
  if (!same || statusOfProposal(gate.governance, same) !== "rejected") return same?.proposed;
  if (principalKind(actor) !== "key") return undefined;
  throw new Refusal("conflict", `This was rejected as change ${same.proposed.index}.`);
}

/** Puts a diff before the proposal gate. What passes waits for signatures, and changes nothing by itself. */
export async function propose(
  services: Services,
  actor: string,
  { system, base, diff: text, summary, evidence: cited }: Proposing & { readonly system: string },
): Promise<Event<"change.proposed">> {
  const earlier = await sameProposal(services, actor, base, text);
  if (earlier) return earlier;
  const snapshot = await baseFor(services, actor, system, base);
  const diff = readDiff(text);
  const byPath = objectionToPaths(diff, [...snapshot.files.keys(), ...snapshot.manifest.keys()]);
  if (byPath) return refuse(services, actor, { ...byPath, system, by: "gate", diff: text });

  const { policies } = services.gate.governance;
  const before = checkTree(snapshot.files, policies);
  const after = checkProposed(actor, snapshot, patched(snapshot.files, diff), policies);
  const { effect, body } = assess(services, snapshot, before, after);
  const evidence = [...new Set(cited)].sort((a, b) => a - b);
  const [citations, agent] = await Promise.all([readCitations(services, evidence), agentOf(services, actor, system)]);
  const byMeaning = objectionToMeaning({ system, before, after, effect, citations, agent });
  if (byMeaning) return refuse(services, actor, { ...byMeaning, system, by: "gate", diff: text });

  return services.gate.record((recorder) =>
    recorder.append("change.proposed", actor, {
      ...body,
      evidence,
      summary: recorder.commit(summary),
      diff: recorder.commit(text),
    }),
  );
}

/** A rollback can widen like any change, so it is proposed and signed like any change. */
export async function proposeRollback(
  services: Services,
  actor: string,
  { system, base, restores, summary }: { system: string; base: number; restores: number; summary: string },
): Promise<Event<"change.proposed">> {
  const snapshot = await baseFor(services, actor, system, base);
  const { files } = restoredFiles(
    snapshot,
    await readTree(services, requireVersion(services.gate.governance, system, restores)),
  );
  const { policies } = services.gate.governance;
  const { body } = assess(services, snapshot, checkTree(snapshot.files, policies), checkTree(files, policies));
  const diff = diffBetween(snapshot.files, files);
  return services.gate.record((recorder) =>
    recorder.append("change.proposed", actor, {
      ...body,
      restores,
      evidence: [restores],
      summary: recorder.commit(summary),
      diff: recorder.commit(diff),
    }),
  );
}
