import clsx from "clsx";
import type { Quorum } from "../../gate-worker/approvals/index.ts";

const MOST_DOTS = 6;

export function Quorums({ quorums }: { quorums: readonly Quorum[] }) {
  return quorums.map(({ rule, group, quorum, signed }) => (
    <span key={rule} className="inline-flex items-center gap-1.5 whitespace-nowrap text-[13px] text-muted">
      <span aria-hidden className="flex gap-0.5">
        {quorum <= MOST_DOTS &&
          [...Array(quorum).keys()].map((place) => (
            <span
              key={place}
              className={clsx(
                "size-2.5 rounded-full border",
                place < signed ? "border-ok bg-ok" : "border-line-strong",
              )}
            />
          ))}
      </span>
      {signed} of {quorum} from {group}
    </span>
  ));
}
