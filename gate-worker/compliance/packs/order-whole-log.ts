import { findPeriod } from "../../../evidence/pack/plan.ts";
import { assumeEvent, isGovernanceEvent } from "../../../flow/events/event.ts";
import { GOVERNANCE } from "../../../flow/events/streams.ts";
import { anchoringView, witnessQuorum } from "../../../flow/governance/anchoring.ts";
import { evolveGovernance } from "../../../flow/governance/evolve.ts";
import { PolicyShelf } from "../../../flow/governance/policy-shelf.ts";
import { type Governance, initialGovernance } from "../../../flow/governance/state.ts";
import { fromBase64 } from "../../../ledger/format/base64.ts";
import { formatCheckpoint } from "../../../ledger/format/checkpoint.ts";
import { signNote } from "../../../ledger/format/note.ts";
import { formatVkey } from "../../../ledger/format/vkey.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { type LogPlace, openReader } from "../../../ledger/open.ts";
import { keysUnderHead } from "../../../ledger/succession.ts";
import { STREAM_RULES } from "../../core/index.ts";
import { AnchorBook, reachOfAnchors } from "../../integrity/index.ts";
import { packOrder } from "./pack-order.ts";

async function readGovernance(log: LogReader): Promise<Governance> {
  const governance = initialGovernance(new PolicyShelf());
  for (const event of (await log.stream(GOVERNANCE)).map(assumeEvent).filter(isGovernanceEvent)) {
    if (event.type === "tree.changed") governance.policies.add(event.body.policy, await log.text(event.body.policy));
    evolveGovernance(governance, event);
  }
  return governance;
}

/** A pack of the whole log for a check on this host. It writes nothing: no event, no migration, no saved checkpoint. */
export async function orderWholeLog(place: LogPlace, asked: { readonly anchored: boolean; readonly since: number[] }) {
  const log = await openReader({ ...place, streams: STREAM_RULES });
  const governance = await readGovernance(log);
  const { anchors, logKeys } = anchoringView(governance);
  const { origin, signers } = await keysUnderHead(place.database, place.keys);
  const inForce = signers.filter(({ key }) => formatVkey(key) === logKeys.at(-1)?.body.vkey);
  const sign = (text: string) => signNote(text, inForce.length > 0 ? inForce : signers.slice(-1));
  const { size, root } = log.head;
  const checkpoint = sign(formatCheckpoint({ origin, size, root: fromBase64(root) }));
  Object.assign(log, { checkpoint: async () => checkpoint, signNote: sign });

  const book = new AnchorBook(log, () => [...anchors.values()]);
  const standings = await book.update();
  const end = (asked.anchored && reachOfAnchors(standings, witnessQuorum(governance)).all) || size;
  const scope = await findPeriod(log, end, { from: null, until: null });
  const wanted = { scope, content: false, since: asked.since };
  return { log, order: await packOrder({ log, gate: { governance } }, book, wanted) };
}
