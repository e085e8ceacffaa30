import clsx from "clsx";
import { PenLine } from "lucide-react";
import type { ValueView } from "../../gate-worker/approvals/view/content.ts";
import type { ArgumentView, RequestView } from "../../gate-worker/approvals/view/request-view.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { LabelChange } from "../ui/label-badge.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { Comparison } from "./comparison.tsx";
import { CharacterWarning } from "./marked-text.tsx";
import { Precedents } from "./precedents.tsx";
import { ShownValue } from "./shown-values.tsx";

function absenceOf({ content }: RequestView, { commitment }: ArgumentView): string {
  if (commitment === undefined) return "The choice to call this tool";
  return content ? "Erased" : "Hidden";
}

function Value({ value, isSigned }: { value: ValueView; isSigned: boolean }) {
  return (
    <div className="min-w-0">
      <ShownValue name={value.name} lookAlikes={value.characters.lookAlikes} isSigned={isSigned} />
      {value.runsAs !== undefined && (
        <p className="mt-0.5 text-[13px] text-muted">
          The tool gets it as <Untrusted className="whitespace-pre-wrap font-mono">{value.runsAs}</Untrusted>
        </p>
      )}
    </div>
  );
}

function ArgumentRow({ view, argument }: { view: RequestView; argument: ArgumentView }) {
  const { name, from, to, block } = argument;
  const value = view.content?.values.find((each) => each.name === name);
  return (
    <li
      className={clsx(
        "grid gap-x-4 gap-y-1.5 border-l-3 py-3 pr-4 pl-3.25 not-first:border-t sm:grid-cols-[6.5rem_minmax(0,1fr)]",
        block ? "border-l-warning" : "border-l-transparent",
      )}
    >
      <h3 className="wrap-anywhere font-medium text-[13px] text-muted sm:pt-0.5">{name}</h3>
      <div className="flex min-w-0 flex-col gap-2">
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-1.5">
          {value ? (
            <Value value={value} isSigned={!!block} />
          ) : (
            <p className="text-muted">{absenceOf(view, argument)}</p>
          )}
          <LabelChange from={from} to={to} />
        </div>
        {block && (
          <p className="text-[13px]">
            <Badge tone="warning" icon={PenLine}>
              Blocked
            </Badge>{" "}
            because {block.reason}
            {block.condition ? (
              <>
                : <code>{block.condition}</code>
              </>
            ) : (
              "."
            )}
          </p>
        )}
        {value && <CharacterWarning characters={value.characters} subject="This value" />}
        {value?.comparisons.map((comparison) => (
          <Comparison
            key={`${comparison.value.text} ${comparison.of.set} ${comparison.of.key} ${comparison.of.owner}`}
            comparison={comparison}
          />
        ))}
        {value && block && <Precedents view={view} argument={name} />}
      </div>
    </li>
  );
}

export function CallCard({ view }: { view: RequestView }) {
  return (
    <Card
      flush
      title={
        <>
          The call: <code>{view.opened.body.tool}</code>
        </>
      }
    >
      <ul>
        {view.arguments.map((argument) => (
          <ArgumentRow key={argument.name} view={view} argument={argument} />
        ))}
      </ul>
    </Card>
  );
}
