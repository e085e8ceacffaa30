import clsx from "clsx";
import { integrityOf } from "../../flow/label.ts";
import type { GraphNode } from "../../gate-worker/audit/browser.ts";
import { BadgeCheck, Ban, Check, Eye, ShieldCheck, TriangleAlert } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { NODE, type Placed } from "./layout.ts";
import { pickHref } from "./standpoint.ts";

const INTEGRITY = {
  untrusted: { icon: TriangleAlert, ink: "text-warning" },
  endorsed: { icon: BadgeCheck, ink: "text-accent" },
  trusted: { icon: ShieldCheck, ink: "text-ok" },
};

function statusOf({ call, label }: GraphNode) {
  if (!call) return { ...INTEGRITY[integrityOf(label)], word: integrityOf(label) };
  if (call.mode === "observe") return { icon: Eye, ink: "text-muted", word: `would ${call.verdict}` };
  return call.verdict === "allow"
    ? { icon: Check, ink: "text-ok", word: "allowed" }
    : { icon: Ban, ink: "text-danger", word: "blocked" };
}

interface NodeBoxProps {
  placed: Placed;
  isPicked: boolean;
  isOnPath: boolean;
  /** It was made after the event that the slider is at. */
  isLater: boolean;
}

export function NodeBox({ placed: { node, x, y }, isPicked, isOnPath, isLater }: NodeBoxProps) {
  const { icon: Icon, ink, word } = statusOf(node);
  return (
    <li
      className="absolute"
      style={{ left: x, top: y, ...NODE }}
      data-event={node.index}
      data-on-path={isOnPath || undefined}
    >
      <Link
        href={pickHref(node)}
        scroll={false}
        replace
        aria-current={isPicked || undefined}
        title={`${node.title}: ${node.label} (event ${node.index})`}
        className={clsx(
          "flex size-full flex-col justify-center border px-2 text-[11px] leading-[14px] hover:border-accent",
          node.kind === "context" || node.kind === "plan" ? "rounded-2xl px-3" : "rounded-md",
          isOnPath ? "border-accent bg-accent-soft" : "border-line-strong bg-surface",
          isPicked && "ring-2 ring-accent",
          isLater && "border-dashed text-muted",
          node.kind === "boundary" && "border-x-4",
        )}
      >
        <span className="sr-only">{node.kind} </span>
        <span className={clsx("truncate", !isLater && "font-semibold")}>{node.title}</span>{" "}
        <span className={clsx("flex items-center gap-1", !isLater && ink)}>
          <Icon className="size-3 shrink-0" strokeWidth={2.5} />
          {word}
        </span>
        {isOnPath && <span className="sr-only">, on the path</span>}
      </Link>
    </li>
  );
}
