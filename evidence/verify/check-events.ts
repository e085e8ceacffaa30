import type { Event } from "../../flow/events/event.ts";
import { leafHash } from "../../ledger/format/merkle.ts";
import { Flaw, type PackFiles } from "../archive/files.ts";
import { manifestSpan, PATHS } from "../pack/manifest.ts";
import type { Accounted } from "./account.ts";
import type { AttachmentCheck } from "./attachment-check.ts";
import { Chains } from "./chains.ts";
import type { Clocks } from "./clocks.ts";
import { ContentCheck } from "./content-check.ts";
import type { Platform } from "./platform.ts";
import { readEvents } from "./read-events.ts";
import { RulesCheck } from "./rules-check.ts";
import { isInScope, ScopeCheck } from "./scope-check.ts";
import { type Stop, TreeWalk } from "./tree-walk.ts";
import { MAX_FLAWS } from "./verdict.ts";

export interface Tally {
  events: number;
  /** Of those in scope, all three. */
  verdicts: number;
  signatures: number;
  reported: number;
  last: Pick<Event, "index" | "time">;
  /** Absent for a pack without content. */
  opened?: number | undefined;
  hasOpenRuns?: boolean;
  /** The first event in scope. */
  opening?: number;
  readonly recoveries: Event<"log.recovered">[];
}

export interface EventChecks {
  readonly platform: Platform;
  readonly stops: readonly Stop[];
  readonly clocks: Clocks;
  readonly attachments: readonly AttachmentCheck[];
  progress(done: number, total: number): void;
}

/** One pass over the events. A flaw after which the pass can go on is added to `flaws`; any other is thrown. */
export async function checkEvents(
  files: PackFiles,
  { manifest, checkpoint }: Accounted,
  { platform: { sha256, toHex }, stops, clocks, attachments, progress }: EventChecks,
  flaws: Flaw[],
): Promise<Tally> {
  const { scope } = manifest;
  const tree = new TreeWalk(sha256, files, stops);
  const chains = new Chains(scope.kind === "period" && manifestSpan(scope).from === 0, scope.kind === "case");
  const completeness = new ScopeCheck(scope);
  const rules = new RulesCheck(sha256, files, scope);
  const content = await ContentCheck.start(sha256, files);
  const tally: Tally = {
    events: 0,
    verdicts: 0,
    signatures: 0,
    reported: 0,
    last: { index: -1, time: "" },
    recoveries: [],
  };
  try {
    for await (const { path, leaves } of readEvents(files, progress)) {
      for (const { event, text } of leaves) {
        if (event.index < tree.size || event.index >= checkpoint.size) {
          throw new Flaw(path, `has event ${event.index} out of its place.`);
        }
        if (event.index > tree.size) await tree.skipTo(event.index);
        if (event.type === "tree.changed") await rules.shelve(event.body.policy);
        if (content) await content.check(event.index, text);

        const hash = leafHash(sha256, text);
        const inScope = isInScope(scope, event);
        const hidesHandover = event.type === "log-key.rotated" && !manifest.handovers.includes(event.body.handover);
        for (const fault of [
          completeness.faultOf(event),
          chains.faultOf(event, toHex(hash)),
          clocks.faultOf(event, inScope),
          hidesHandover ? "the manifest leaves out this change of the log's key" : undefined,
          ...rules.faultsOf(event),
        ]) {
          if (fault) flaws.push(new Flaw(path, `fails at event ${event.index}: ${fault}.`));
        }
        if (flaws.length >= MAX_FLAWS) return tally;
        tree.append(hash);
        addTo(tally, event, inScope);
        if (flaws.length === 0) for (const attachment of attachments) attachment.fold(event, rules.governance);
      }
    }
    await tree.finish(checkpoint);
    content?.finish();
  } finally {
    await Promise.all([tree.close(), content?.close()]);
  }

  const missing = tally.events === 0 ? "it has no events" : completeness.faultAtEnd();
  if (missing) flaws.push(new Flaw(PATHS.manifest, `claims more than the pack holds: ${missing}.`));
  // The event that closes a period may be the first of several that were written together.
  const cutShort = scope.kind === "period" && scope.until !== null ? undefined : rules.faultAtEnd();
  if (cutShort) flaws.push(new Flaw(undefined, `The pack ends too early. ${cutShort}`));
  return { ...tally, opened: content?.opened, hasOpenRuns: chains.hasOpenRuns };
}

function addTo(tally: Tally, event: Event, inScope: boolean): void {
  tally.events += 1;
  tally.last = event;
  if (event.type === "log.recovered") tally.recoveries.push(event);
  if (!inScope) return;
  tally.opening ??= event.index;
  if (event.type === "call.decided") tally.verdicts += 1;
  if (event.type === "request.signed") tally.signatures += 1;
  if (event.type === "reported") tally.reported += 1;
}
