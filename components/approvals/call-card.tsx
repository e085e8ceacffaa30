import clsx from "clsx";
import { isLive } from "../../flow/run/request-status.ts";
import { counted } from "../../flow/wording.ts";
import type { ArgumentView, Block, CheckedView, RequestView, ValueView } from "../../gate-worker/approvals/index.ts";
import { excuse, findDiffering } from "../calls/mismatches.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Ban, X } from "../ui/icons.tsx";
import { LabelChange } from "../ui/label-badge.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { Comparison } from "./comparison.tsx";
import { CharacterWarning } from "./marked-text.tsx";
import { Precedents } from "./precedents.tsx";
import { ShownValue } from "./shown-values.tsx";

function absenceOf({ content, lost, opened }: RequestView, { commitment }: ArgumentView): string {
  if (commitment === undefined) return "The choice to call this tool";
  if (lost.includes(opened.index)) return "Lost in recovery";
  return content ? "Erased" : "Hidden";
}

function Value({ value }: { value: ValueView }) {
  return (
    <div className="min-w-0">
      <ShownValue name={value.name} lookAlikes={value.characters.lookAlikes} form={value.form} />
      {value.runsAs !== undefined && (
        <p className="mt-0.5 text-[13px] text-muted">
          The tool gets it as <Untrusted className="whitespace-pre-wrap font-mono">{value.runsAs}</Untrusted>
        </p>
      )}
    </div>
  );
}

function Why({ block: { reason, sameAs, overrides }, isOver }: { block: Block; isOver: boolean }) {
  const rule = !sameAs && overrides?.condition && <code className="text-muted">{overrides.condition}</code>;
  return (
    <div className="text-[13px]">
      <p>
        <Badge tone="warning" icon={Ban}>
          {isOver ? "Was blocked" : "Blocked"}
        </Badge>{" "}
        {sameAs ? `For the same reason as “${sameAs}”.` : `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`}{" "}
        {!sameAs && overrides?.isTheReason === false && (rule ? "It also fails a rule." : "No rule allows it either.")}
      </p>
      {rule && <p className="wrap-anywhere mt-0.5">{rule}</p>}
    </div>
  );
}

const findExcuse = ({ content }: RequestView, { name, block }: CheckedView) =>
  block?.overrides?.isTheReason ? excuse(content?.mismatches ?? [], name, block.overrides.sharedRule) : undefined;

function Fault({ view, checked }: { view: RequestView; checked: CheckedView }) {
  const excused = findExcuse(view, checked);
  if (excused) return <p className="text-[13px] text-muted">{excused}</p>;
  return checked.block && <Why block={checked.block} isOver={!isLive(view.status)} />;
}

function ArgumentRow({ view, argument }: { view: RequestView; argument: ArgumentView }) {
  const { name, from, to, fields } = argument;
  const isBlocked = [argument, ...fields].some((checked) => checked.block && !findExcuse(view, checked));
  const differsFrom = findDiffering(view.content?.mismatches ?? [], name);
  const value = view.content?.values.find((each) => each.name === name);
  return (
    <li
      className={clsx(
        "grid gap-x-4 gap-y-1.5 border-l-3 py-3 pr-4 pl-3.25 not-first:border-t sm:grid-cols-[6.5rem_minmax(0,1fr)]",
        isBlocked || differsFrom ? "border-l-warning" : "border-l-transparent",
      )}
    >
      <h3 className="wrap-anywhere font-medium text-[13px] text-muted sm:pt-0.5">{name}</h3>
      <div className="flex min-w-0 flex-col gap-2">
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-1.5">
          {value ? <Value value={value} /> : <p className="text-muted">{absenceOf(view, argument)}</p>}
          <LabelChange from={from} to={to} />
        </div>
        {differsFrom && (
          <p className="text-[13px]">
            <Badge tone="danger" icon={X}>
              Differs
            </Badge>{" "}
            It does not fit the closest row of {differsFrom}.
          </p>
        )}
        <Fault view={view} checked={argument} />
        {fields
          .filter((field) => field.block || field.to !== from)
          .map((field) => (
            <div key={field.name} className="flex flex-col gap-1">
              <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
                <h4 className="wrap-anywhere font-medium font-mono text-[13px]">{field.name}</h4>
                <LabelChange from={field.from} to={field.to} />
              </div>
              <Fault view={view} checked={field} />
            </div>
          ))}
        {value && <CharacterWarning characters={value.characters} subject="This value" />}
        {value?.comparisons.map((comparison) => (
          <Comparison
            key={`${comparison.value.text} ${comparison.of.set} ${comparison.of.key} ${comparison.of.owner}`}
            comparison={comparison}
          />
        ))}
        {value && value.uncompared > 0 && (
          <p className="text-[13px] text-warning">
            Its last {counted(value.uncompared, "entry was", "entries were")} not compared with trusted values.
          </p>
        )}
        {value && isBlocked && <Precedents view={view} value={value} />}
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
