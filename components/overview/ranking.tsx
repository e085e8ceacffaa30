import { formatCount } from "../../flow/wording.ts";
import { Link } from "../ui/link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

interface Ranked {
  readonly name: string;
  readonly count: number;
  readonly href: string;
}

export function Ranking({ rows, whenEmpty }: { rows: readonly Ranked[]; whenEmpty: string }) {
  if (rows.length === 0) return <p className="text-muted">{whenEmpty}</p>;
  const highest = Math.max(...rows.map(({ count }) => count));
  return (
    <ol className="flex flex-col gap-1 text-[13px]">
      {rows.map(({ name, count, href }) => (
        <li key={href}>
          <Link href={href} className="relative flex justify-between gap-3 rounded px-2 py-1 hover:bg-sunken">
            <span
              className="absolute inset-y-0 left-0 rounded bg-accent-soft"
              style={{ width: `${(100 * count) / highest}%` }}
            />
            <Untrusted className="relative truncate">{name}</Untrusted>{" "}
            <span className="relative font-medium">{formatCount(count)}</span>
          </Link>
        </li>
      ))}
    </ol>
  );
}
