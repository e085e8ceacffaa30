import type { InjectionKind } from "../../flow/trust-injections.ts";
import { Badge } from "../ui/badge.tsx";
import { FileCog, type IconType, PenLine, Shapes, Stamp, UserPlus } from "../ui/icons.tsx";

export const KINDS: Record<InjectionKind, { name: string; icon: IconType; meaning: string }> = {
  signed: { name: "Signed", icon: PenLine, meaning: "A person signed for one argument of one call" },
  typed: { name: "Typed", icon: Shapes, meaning: "A rule let a few bits through, after the gate checked their type" },
  attestation: {
    name: "Attested",
    icon: Stamp,
    meaning: "A key vouched for a source or a complete context, or cited a plan",
  },
  change: {
    name: "Change",
    icon: FileCog,
    meaning: "A policy, bit budget, list, mode, setting or secret changed, or the rules did",
  },
  grant: { name: "Grant", icon: UserPlus, meaning: "A role, a right or a signing key was granted" },
};

export function KindBadge({ kind }: { kind: InjectionKind }) {
  const { name, icon, meaning } = KINDS[kind];
  return (
    <Badge tone={kind === "signed" ? "accent" : "neutral"} icon={icon} title={meaning}>
      {name}
    </Badge>
  );
}
