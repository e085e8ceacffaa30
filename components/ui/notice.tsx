import clsx from "clsx";
import type { ReactNode } from "react";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "./icons.tsx";

const TONES = {
  info: { icon: Info, frame: "border-line bg-sunken", ink: "text-muted" },
  ok: { icon: CircleCheck, frame: "border-ok/25 bg-ok-soft", ink: "text-ok" },
  warning: { icon: TriangleAlert, frame: "border-warning/25 bg-warning-soft", ink: "text-warning" },
  danger: { icon: CircleAlert, frame: "border-danger/25 bg-danger-soft", ink: "text-danger" },
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  title?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "info", title, children }: NoticeProps) {
  const { icon: Icon, frame, ink } = TONES[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex w-full gap-2.5 rounded-md border px-3 py-2.5", frame)}
    >
      <Icon className={clsx("mt-0.5 size-4 shrink-0", ink)} />
      <div className="wrap-anywhere min-w-0 grow">
        {title && <p className="font-medium">{title}</p>}
        {children}
      </div>
    </div>
  );
}
