import type { Excerpt } from "../../gate-worker/audit/index.ts";
import { Untrusted } from "../ui/untrusted.tsx";

export function Marked({ excerpt: { before, found, after } }: { excerpt: Excerpt }) {
  return (
    <>
      <Untrusted>{before}</Untrusted>
      <mark>
        <Untrusted>{found}</Untrusted>
      </mark>
      <Untrusted>{after}</Untrusted>
    </>
  );
}
