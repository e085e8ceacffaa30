import { formatCount } from "../../flow/wording.ts";
import type { Coverage } from "../../gate-worker/audit/index.ts";
import { Notice } from "../ui/notice.tsx";
import { KeepFresh } from "./refresh.tsx";

/** A live ledger is often a few events ahead of the worker, which the footer says. This many deserve a notice. */
const FAR_BEHIND = 100;

export const completeUpTo = ({ size }: Coverage): string =>
  size === 0 ? "No event is read yet" : `Complete up to event ${size - 1}`;

export const isFarBehind = ({ size, head }: Coverage): boolean => head - size >= FAR_BEHIND;

export function CatchingUp({ coverage }: { coverage: Coverage }) {
  if (!isFarBehind(coverage)) return null;
  const { size, head } = coverage;
  return (
    <Notice tone="warning" title="This page is not complete yet.">
      The worker has checked {formatCount(size)} of the ledger's {formatCount(head)} events. The page follows it by
      itself.
      <KeepFresh />
    </Notice>
  );
}
