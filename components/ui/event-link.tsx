import type { ReactNode } from "react";
import { Link } from "./link.tsx";

export function EventLink({ index, children }: { index: number; children?: ReactNode }) {
  return <Link href={`/events/${index}`}>{children ?? `event ${index}`}</Link>;
}
