import clsx from "clsx";
import type { ReactNode } from "react";
import type { IconType } from "./icons.tsx";

export const TONES = {
  neutral: "bg-sunken text-muted",
  accent: "bg-accent-soft text-accent",
  ok: "bg-ok-soft text-ok",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
};
export type Tone = keyof typeof TONES;

interface BadgeProps {
  tone?: Tone;
  icon?: IconType;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, title, children }: BadgeProps) {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex h-5 items-center gap-1 whitespace-nowrap rounded px-1.5 align-middle font-medium text-xs",
        TONES[tone],
      )}
    >
      {Icon && <Icon className="size-3 shrink-0" strokeWidth={2.5} />}
      {children}
    </span>
  );
}
