import { Badge } from "../ui/badge.tsx";
import { Anchor, Eye, PenLine } from "../ui/icons.tsx";

export const PROTECTIONS = {
  signed: { name: "Signed", tone: "neutral", icon: PenLine, meaning: "An edit to the database alone would show." },
  anchored: {
    name: "Anchored",
    tone: "accent",
    icon: Anchor,
    meaning: "An outside service recorded when they existed.",
  },
  witnessed: { name: "Witnessed", tone: "ok", icon: Eye, meaning: "The witnesses cosign no other history." },
} as const;

export type Protection = keyof typeof PROTECTIONS;

export function ProtectionBadge({ protection }: { protection: Protection }) {
  const { name, tone, icon } = PROTECTIONS[protection];
  return (
    <Badge tone={tone} icon={icon}>
      {name}
    </Badge>
  );
}
