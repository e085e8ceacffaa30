import clsx from "clsx";
import { confidentialityOf, integrityOf, type Label } from "../../flow/label.ts";
import { TONES } from "./badge.tsx";
import { ArrowRight, BadgeCheck, ShieldCheck, TriangleAlert } from "./icons.tsx";

const INTEGRITY = {
  untrusted: { icon: TriangleAlert, tone: TONES.warning, meaning: "An outsider may have had a say in it" },
  endorsed: { icon: BadgeCheck, tone: TONES.accent, meaning: "A rule or a signature vouched for it, for one use" },
  trusted: { icon: ShieldCheck, tone: TONES.ok, meaning: "It depends only on sources that the policy trusts" },
};

export function LabelBadge({ label }: { label: Label }) {
  const integrity = integrityOf(label);
  const { icon: Icon, tone, meaning } = INTEGRITY[integrity];
  return (
    <span title={meaning} className="inline-flex h-5 whitespace-nowrap align-middle font-medium text-xs">
      <span className={clsx("flex items-center gap-1 rounded-l px-1.5", tone)}>
        <Icon className="size-3 shrink-0" strokeWidth={2.5} />
        {integrity}
      </span>{" "}
      <span className={clsx("flex items-center rounded-r px-1.5", TONES.neutral)}>{confidentialityOf(label)}</span>
    </span>
  );
}

export function LabelChange({ from, to }: { from: Label; to: Label }) {
  if (from === to) return <LabelBadge label={from} />;
  return (
    <span className="inline-flex flex-wrap items-center gap-1 align-middle">
      <LabelBadge label={from} />
      <ArrowRight label="became" className="size-3.5 text-muted" />
      <LabelBadge label={to} />
    </span>
  );
}
