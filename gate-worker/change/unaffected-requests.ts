import type { CheckedTree } from "../../flow/change/checked-tree.ts";
import { keepsVerdict } from "../../flow/change/keeps-verdict.ts";
import { isListPath } from "../../flow/change/tree.ts";
import { assumeEvent } from "../../flow/events/event.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { MOST_KEPT_REQUESTS } from "../../flow/events/system.ts";
import { indexLists } from "../../flow/examine/index-lists.ts";
import type { Tree } from "../../flow/governance/state.ts";
import { isRefusal } from "../../flow/refusal.ts";
import { isLive, requestStatus } from "../../flow/run/request-status.ts";
import { requestIn } from "../../flow/run/state.ts";
import { findRequest } from "../agents/index.ts";
import { forEachInTurns, type Services, type Session } from "../core/index.ts";
import type { Snapshot } from "../governance/index.ts";
import { readTermHistory, startOfPeriod } from "../worker/index.ts";

const PAGE_EVENTS = 1024;

/** The requests that were opened from this event on, read from the newest back to where all have expired. */
async function scanForRequests({ log, gate, clock }: Services, { body }: Tree, from: number): Promise<number[]> {
  const rules = [...gate.governance.policies.policy(body.policy).rules.values()];
  const longest = rules.reduce((most, rule) => (rule.kind === "approve" ? Math.max(most, rule.withinMs) : most), 0);
  const found: number[] = [];
  for (let until = (await log.refresh()).size, isRecent = longest > 0; isRecent && until > from; until -= PAGE_EVENTS) {
    for await (const leaves of log.read(Math.max(from, until - PAGE_EVENTS), until)) {
      for (const event of leaves.map(assumeEvent)) {
        if (event.type === "request.opened" && event.body.system === body.system) found.push(event.index);
        isRecent &&= Date.parse(event.time) + longest > clock();
      }
    }
  }
  return found;
}

/** The projection only says where to look. A request that it hides is voided, which is safe. */
async function listCandidates(services: Services, tree: Tree): Promise<number[]> {
  const history = await readTermHistory(services);
  const [{ size }, first] = [history, history.findFirstUnexpired(services.clock())];
  const index = await history.over(history.periodsDuring().filter((period) => startOfPeriod(period) >= first));
  const indexed = [
    ...index.term("type", "request.opened").and(index.term("system", tree.body.system)).ascending(),
  ].filter((request) => request > tree.index && (index.measure("expires", request) ?? 0) > services.clock());
  const scanned = await scanForRequests(services, tree, Math.max(size, tree.index));
  return [...new Set([...(tree.body.keepsRequests ?? []), ...indexed, ...scanned])].sort((a, b) => a - b);
}

async function isUnaffected(services: Services, id: number, after: CheckedTree): Promise<boolean> {
  let isKept = false;
  try {
    const { run } = await findRequest(services, id);
    const work = (session: Session) => {
      // The console may withdraw a request, and so may look at it.
      const evidence = session.evidence(run, "request.withdrawn");
      const { family, run: state, governance, time } = evidence.scope;
      isKept =
        isLive(requestStatus(requestIn(family, state, id), governance, time)) &&
        session.consult(evidence, (counted) => keepsVerdict(counted, id, after));
    };
    return await services.gate.inRun({ run, actor: CONSOLE, readsOnly: true, work, reply: () => isKept });
  } catch (error) {
    // Its run has closed, or its content is erased.
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** The open and approved requests whose call the new tree decides as the one in force does. They outlive the change. */
export async function listUnaffectedRequests(
  services: Services,
  base: Snapshot,
  after: CheckedTree,
): Promise<number[] | undefined> {
  const lacksList = base.erased.some((path) => isListPath(path) && !after.files.has(path));
  const { rules } = services.gate.governance;
  if (!rules.requestsOutliveChanges || lacksList) return undefined;
  await forEachInTurns(indexLists(after.policy, rules, after.lists));
  const kept: number[] = [];
  for (const id of await listCandidates(services, base.tree)) {
    if (kept.length < MOST_KEPT_REQUESTS && (await isUnaffected(services, id, after))) kept.push(id);
  }
  return kept.length > 0 ? kept : undefined;
}
