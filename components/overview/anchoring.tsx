import type { Integrity } from "../../gate-worker/integrity/index.ts";
import { describeStanding } from "../integrity/standing.tsx";
import { Link } from "../ui/link.tsx";
import { Attention } from "./attention.tsx";

export const isAnchoringInTrouble = ({ isOverdue, anchors }: Integrity): boolean =>
  isOverdue || anchors.some(({ state }) => state === "refusing");

function standingOf(integrity: Integrity): { title: string; level: "calm" | "warning" | "danger" } {
  const { anchors } = integrity;
  if (anchors.length === 0) return { title: "Not anchored", level: "warning" };
  if (isAnchoringInTrouble(integrity)) return { title: "Anchoring is failing", level: "danger" };
  if (anchors.some(({ state }) => state === "failing" || state === "overdue"))
    return { title: "An anchor is failing", level: "warning" };
  return { title: "Anchoring is on time", level: "calm" };
}

export function Anchoring({ integrity }: { integrity: Integrity }) {
  const { anchors } = integrity;
  const isAllLocal = anchors.length > 0 && anchors.every(({ isOnThisMachine }) => isOnThisMachine);
  return (
    <Attention {...standingOf(integrity)} more={<Link href="/integrity">Integrity</Link>}>
      <p className="text-muted">
        {describeStanding(integrity)} {isAllLocal && "Every anchor runs on this machine, so none is independent."}
      </p>
    </Attention>
  );
}
