import type { QueueItem } from "../../gate-worker/approvals/index.ts";
import { ChevronRight } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { MarkedText } from "./marked-text.tsx";
import { Quorums } from "./quorums.tsx";
import { TimeLeft } from "./time-left.tsx";

const ARGUMENTS_SHOWN = 3;

function Preview({ preview }: { preview: QueueItem["previews"][string] | undefined }) {
  if (!preview) return "•••";
  return (
    <span className="font-mono">
      <MarkedText {...preview} />
    </span>
  );
}

function Item({ item: { opened, quorums, previews }, now }: { item: QueueItem; now: string }) {
  const { system, tool, expires } = opened.body;
  return (
    <Link
      href={`/approvals/${opened.index}`}
      className="-outline-offset-2 flex items-center gap-3 px-4 py-3 hover:bg-sunken"
    >
      <span className="flex min-w-0 grow flex-wrap items-center justify-between gap-x-6 gap-y-1.5">
        <span className="min-w-0 grow basis-80">
          <span className="block font-medium">
            {system} wants to call {tool}{" "}
            <span className="whitespace-nowrap font-normal text-[13px] text-muted">Request {opened.index}</span>
          </span>
          <span className="mt-0.5 flex flex-wrap gap-x-4 text-[13px]">
            {opened.body.arguments.slice(0, ARGUMENTS_SHOWN).map(({ name }) => (
              <span key={name} className="min-w-0">
                <span className="text-muted">{name}</span>{" "}
                <Preview preview={Object.hasOwn(previews, name) ? previews[name] : undefined} />
              </span>
            ))}
          </span>
        </span>
        <span className="flex flex-wrap items-center gap-x-6 text-[13px]">
          <Quorums quorums={quorums} />
          <span className="sm:w-28 sm:text-right">
            <TimeLeft until={expires} now={now} />
          </span>
        </span>
      </span>
      <ChevronRight className="size-4 shrink-0 text-muted" />
    </Link>
  );
}

export function Queue({ items, now }: { items: readonly QueueItem[]; now: string }) {
  return (
    <ol aria-label="Waiting for you">
      {items.map((item) => (
        <li key={item.opened.index} className="not-first:border-t">
          <Item item={item} now={now} />
        </li>
      ))}
    </ol>
  );
}
