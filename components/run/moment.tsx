import type { ReactNode } from "react";
import { INTEGRITIES } from "../../flow/label.ts";
import { formatCount } from "../../flow/wording.ts";
import type { Step } from "../../gate-worker/audit/index.ts";
import { Names } from "../principals/names.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { LabelBadge } from "../ui/label-badge.tsx";
import { Time } from "../ui/time.tsx";

function Fact({ term, children }: { term: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{term}</dt>
      <dd className="mt-0.5 min-h-5">{children}</dd>
    </div>
  );
}

/** Label state and the policy in force, just after one event. */
export function Moment({ step: { row, state, inForce } }: { step: Step }) {
  const values = INTEGRITIES.filter((integrity) => state.values[integrity] > 0);
  const onLists = inForce.listBitsPerRun === null ? 0 : state.listBitsSpent;
  return (
    <dl className="grid grid-cols-[1fr_auto] gap-x-3 md:grid-cols-2 md:gap-x-5 gap-y-2 text-[13px] max-xl:*:last:col-span-2 xl:grid-cols-[13rem_11rem_11rem_7rem_1fr]">
      <Fact term="After">
        <EventLink index={row.index} />, <Time value={row.time} />
      </Fact>
      <Fact term={row.run?.includes(".") ? "The child's context" : "The model's context"}>
        {state.context ? <LabelBadge label={state.context} /> : "Nothing read yet"}
      </Fact>
      <Fact term="Values">
        {values.map((integrity) => `${formatCount(state.values[integrity])} ${integrity}`).join(", ") || "None yet"}
      </Fact>
      <Fact term="Bits spent">
        {formatCount(state.bitsSpent - onLists)} of {formatCount(inForce.bitsPerRun)}
        {onLists > 0 && (
          <span className="block text-muted text-xs">
            and {formatCount(onLists)} of {formatCount(inForce.listBitsPerRun ?? 0)} on lists
          </span>
        )}
      </Fact>
      <Fact term="Policy in force">
        <EventLink index={inForce.tree}>Version {inForce.tree}</EventLink> (
        <code title={inForce.policy}>{inForce.policy.slice(0, 8)}</code>), in {inForce.mode} mode. Applied by{" "}
        <Names of={inForce.appliedBy} /> on <Time value={inForce.since} precision="day" />
        {inForce.isCurrent ? "." : ", and since replaced."}
      </Fact>
    </dl>
  );
}
