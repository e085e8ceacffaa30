import { formatCount } from "../../flow/wording.ts";
import { Button, ButtonLink } from "../ui/button.tsx";

interface PagerProps {
  /** From 1. */
  page: number;
  perPage: number;
  total: number;
  /** What is counted, in the plural. */
  what: string;
  path: string;
  /** The rest of the address, which each page keeps. */
  parameters: Record<string, string>;
}

/** Numbered pages of something that has a fixed length. */
export function Pager({ page, perPage, total, what, path, parameters }: PagerProps) {
  const last = Math.ceil(total / perPage);
  const steps = { First: 1, Previous: page - 1, Next: page + 1, Last: last };
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 border-t px-4 py-2 text-xs">
      <p className="font-medium">
        {what} {formatCount((page - 1) * perPage + 1)}–{formatCount(Math.min(page * perPage, total))} of{" "}
        {formatCount(total)}
      </p>
      {last > 1 && (
        <nav aria-label="Pages" className="flex gap-1.5">
          {Object.entries(steps).map(([name, to]) =>
            to === page || to < 1 || to > last ? (
              <Button key={name} size="small" disabled>
                {name}
              </Button>
            ) : (
              <ButtonLink
                key={name}
                size="small"
                href={`${path}?${new URLSearchParams({ ...parameters, page: String(to) })}`}
              >
                {name}
              </ButtonLink>
            ),
          )}
        </nav>
      )}
    </div>
  );
}
