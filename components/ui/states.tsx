import type { ReactNode } from "react";
import { type IconType, Inbox } from "./icons.tsx";

interface StateProps {
  title: ReactNode;
  icon?: IconType;
  action?: ReactNode;
  children?: ReactNode;
}

/** In place of a list that has nothing in it. Say what would fill it. */
export function Empty({ title, icon: Icon = Inbox, action, children }: StateProps) {
  return (
    <div className="flex flex-col items-center gap-1.5 px-4 py-10 text-center">
      <Icon className="mb-1 size-5 text-muted" />
      <p className="font-medium">{title}</p>
      {children && <p className="max-w-lg text-muted">{children}</p>}
      {action && <div className="mt-2">{action}</div>}
    </div>
  );
}

/** In place of a whole page. */
export function DeadEnd({ title, icon: Icon = Inbox, action, children }: StateProps) {
  return (
    <div className="flex flex-col items-center gap-2 py-16 text-center">
      <Icon className="mb-1 size-7 text-muted" />
      <h1 className="wrap-anywhere max-w-2xl font-semibold text-lg tracking-tight">{title}</h1>
      {children && <p className="max-w-lg text-muted">{children}</p>}
      {action && <div className="mt-2">{action}</div>}
    </div>
  );
}

/** The fallback of a `Suspense` around a slow part. */
export function Loading({ what = "Loading" }: { what?: string }) {
  return (
    <div role="status" aria-label={what} className="flex flex-col gap-2.5 py-2 motion-safe:animate-pulse">
      <div className="h-3 w-2/3 rounded bg-line" />
      <div className="h-3 w-full rounded bg-line" />
      <div className="h-3 w-5/6 rounded bg-line" />
    </div>
  );
}
