import type { CheckedControl } from "../../flow/events/control.ts";
import type { Event } from "../../flow/events/event.ts";
import { describeControl, describeOutsiders } from "../../flow/explain/controls.ts";
import type { CallRow, EventDetail } from "../../gate-worker/audit/index.ts";
import { RuleText } from "../events/rule-text.tsx";
import { Names } from "../principals/names.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";

const OUTCOMES = {
  met: { word: "Met", tone: undefined },
  failed: { word: "Failed", tone: "danger" },
  overridden: { word: "Overridden", tone: "warning" },
} as const satisfies Record<CheckedControl["outcome"], unknown>;

interface ControlsProps {
  call: CallRow;
  decided: Event<"call.decided">;
  policy: EventDetail["policy"];
}

/** What the call had to meet as a whole, and how each came out. */
export function Controls({ call, decided: { body }, policy }: ControlsProps) {
  if (!body.controls) return null;
  return (
    <Card flush title="Controls on the call">
      <ul className="divide-y">
        {body.controls.map((control) => {
          const { check, rule, outcome } = control;
          const fact = body.facts.controls?.find((one) => one.rule === rule);
          const node = fact?.cause?.node ?? undefined;
          return (
            <li key={rule} className="flex break-inside-avoid flex-col gap-1.5 px-4 py-3 text-[13px]">
              <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
                <h3 className="font-medium first-letter:uppercase">{describeControl(control)}</h3>
                <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].word}</Badge>
              </div>
              {check !== "readers" && <RuleText rules={policy?.rules.filter(({ line }) => line === rule) ?? []} />}
              {fact?.outsiders && (
                <p>
                  Not among the readers of{" "}
                  {node === undefined ? (
                    "context that the gate has not seen"
                  ) : (
                    <EventLink index={node}>what the run read</EventLink>
                  )}
                  : {describeOutsiders(fact)}.
                </p>
              )}
              {fact?.earlier !== undefined && (
                <p>
                  {check === "require" ? "Met by" : "It repeats"}{" "}
                  <EventLink index={fact.earlier}>call {fact.earlier}</EventLink>.
                </p>
              )}
              {outcome === "overridden" && call.signers.length > 0 && (
                <p>
                  Signed past by <Names of={call.signers} />.
                </p>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
