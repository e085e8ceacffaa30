import { counted } from "../../flow/wording.ts";
import type { Checkpoint } from "../../ledger/format/checkpoint.ts";
import { inheritedFrom, type Trust } from "../../ledger/format/trust.ts";
import { Flaw, type PackFiles } from "../archive/files.ts";
import { PATHS } from "../pack/manifest.ts";
import { type Accounted, accountFor } from "./account.ts";
import { ATTACHMENT_CHECKS, type StartAttachmentCheck } from "./attachment-check.ts";
import { checkEvents } from "./check-events.ts";
import { Clocks } from "./clocks.ts";
import { computeCoverage, unmetDemands } from "./coverage.ts";
import { ownFiles } from "./own-files.ts";
import type { Platform } from "./platform.ts";
import { type CheckedReceipt, checkReceipts } from "./receipts.ts";
import { success } from "./success.ts";
import type { Stop } from "./tree-walk.ts";
import { failure, type Verdict } from "./verdict.ts";

export type Stage = "files" | "anchors" | "events";

export interface VerifyOptions {
  readonly platform: Platform;
  /** Without it the keys come from the pack. */
  readonly trust?: Trust | undefined;
  /** A checkpoint that the verifier saw earlier. */
  readonly since?: Checkpoint | undefined;
  readonly attachments?: readonly StartAttachmentCheck[];
  progress?(stage: Stage, done: number, total: number): void;
}

/** Checks a pack with no database and no network. Whatever is wrong with the pack is a verdict, and not an error. */
export async function verifyPack(open: () => Promise<PackFiles>, options: VerifyOptions): Promise<Verdict> {
  const flaws: Flaw[] = [];
  try {
    const verdict = await check(await open(), options, flaws);
    if (verdict) return verdict;
  } catch (error) {
    const thrown: unknown[] = error instanceof AggregateError ? error.errors : [error];
    if (!thrown.every((each) => each instanceof Flaw)) throw error;
    flaws.push(...thrown);
  }
  return failure(flaws, options.trust !== undefined);
}

async function check(files: PackFiles, options: VerifyOptions, flaws: Flaw[]): Promise<Verdict | undefined> {
  const { platform, since } = options;
  const progress = (stage: Stage) => (done: number, total: number) => options.progress?.(stage, done, total);
  const accounted = await accountFor(files, options.trust, platform, progress("files"));
  const { manifest } = accounted;
  const trust = options.trust ?? accounted.stated;

  const receipts = await checkReceipts(files, accounted, trust, platform, progress("anchors"));
  const stops = [...[...receipts.values()].map(anchoredStop), ...(since ? [earlierStop(since, accounted)] : [])];
  const clocks = new Clocks(receipts, trust);
  const started = await Promise.all((options.attachments ?? ATTACHMENT_CHECKS).map((start) => start(files, manifest)));
  const attachments = [ownFiles(files), ...started.filter((attachment) => attachment !== undefined)];
  const checks = { platform, stops, clocks, attachments, progress: progress("events") };
  const tally = await checkEvents(files, accounted, checks, flaws);

  const coverage = computeCoverage([...receipts.values()], trust);
  if (options.trust) flaws.push(...unmetDemands(options.trust, coverage, clocks, tally.last.index));
  if (flaws.length > 0) return undefined;

  const proved = (await Promise.all(attachments.map((attachment) => attachment.finish()))).flat();
  const claimed = attachments.flatMap(({ paths }) => paths);
  const unchecked = [...files.keys()].filter((path) => !claimed.includes(path));
  return success({
    ...accounted,
    trusted: options.trust !== undefined,
    tally,
    coverage,
    longestWait: clocks.longestWait,
    since,
    attachments: { proved, unchecked },
  });
}

function anchoredStop({ size, root }: CheckedReceipt): Stop {
  const missed = (differs: boolean) =>
    new Flaw(
      PATHS.receipts,
      differs
        ? `anchors another history: the first ${counted(size, "event")} were changed after they were anchored.`
        : `anchors a tree of ${counted(size, "event")} that the pack does not reach.`,
    );
  return { size, root, missed };
}

function earlierStop({ origin, size, root }: Checkpoint, { manifest, stated }: Accounted): Stop {
  const yours = `your checkpoint of ${counted(size, "event")}`;
  if (origin !== manifest.origin) {
    const inherited = inheritedFrom(stated, origin);
    const logs = `The pack is of ${manifest.origin}, and ${yours} is of ${origin}.`;
    if (inherited === undefined) throw new Flaw(undefined, logs);
    if (size > inherited) throw new Flaw(undefined, `${logs} Only its first ${inherited} events survived a restore.`);
  }
  if (size > manifest.size) {
    const causes = "The log was rolled back, or the pack is older than the checkpoint.";
    throw new Flaw(undefined, `The pack's log has ${counted(manifest.size, "event")}, fewer than ${yours}. ${causes}`);
  }
  const missed = (differs: boolean) =>
    new Flaw(
      undefined,
      differs
        ? `The log did not grow from ${yours}: it has another history.`
        : `The pack does not show the log as of ${yours}. Ask for one that is exported with --since and that checkpoint.`,
    );
  return { size, root, missed };
}
