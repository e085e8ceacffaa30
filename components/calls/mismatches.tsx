import clsx from "clsx";
import { listed } from "../../flow/wording.ts";
import { shownText } from "../../gate-worker/approvals/browser.ts";
import type { ComparedValue, Mismatch, RowComparison } from "../../gate-worker/audit/index.ts";
import { Iban, isPlainIban } from "../approvals/iban.tsx";
import { RuleText } from "../events/rule-text.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { X } from "../ui/icons.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const quoted = (names: Iterable<string>) => listed([...new Set(names)].map((name) => `“${name}”`));

const isWithin = (a: string, b: string) => `${a}.`.startsWith(`${b}.`);
const overlap = (a: string, b: string) => isWithin(a, b) || isWithin(b, a);

/** The set whose closest row differs in this argument, or in a field of it. */
export const findDiffering = (mismatches: readonly Mismatch[], name: string): string | undefined =>
  mismatches.find(({ comparisons }) =>
    comparisons.some(({ isMet, passed }) => !isMet && passed.some((one) => overlap(one.name, name))),
  )?.set;

/** A failure is recorded at the argument that its rule is written for. Says so, if the fault is known to lie elsewhere. */
export function excuse(mismatches: readonly Mismatch[], name: string, rule: number | undefined): string | undefined {
  const suspects = mismatches.filter((one) => one.rule === rule).flatMap((one) => one.suspects);
  if (suspects.length === 0 || suspects.some((suspect) => overlap(suspect, name))) return undefined;
  return `The rule on line ${rule} is written for this argument, but it fails on ${quoted(suspects)}.`;
}

const UNCOMPARED = {
  lookup: "This page does not compare the call with what a lookup returned.",
  erased: "The list or a value of the call is erased or lost, so they cannot be compared.",
  hidden: "The list or the call is above your clearance, so they are not compared here.",
  "too-many": "The call has more entries than are compared here.",
};

function describe({ set, uncompared, comparisons, suspects }: Mismatch): string {
  if (uncompared) return `${UNCOMPARED[uncompared]} The fault may be in any of ${quoted(suspects)}.`;
  if (comparisons.length === 0) return `No row of ${set} fits this call, and none comes close.`;
  const differing = comparisons.flatMap(({ isMet, passed, cells }) =>
    isMet ? [] : passed.length > 0 ? passed : cells,
  );
  return `No row of ${set} fits this call. The closest differs in ${quoted(differing.map(({ name }) => name))}.`;
}

function Values({ term, values }: { term: string; values: ComparedValue["values"] }) {
  const text = values.map(shownText).join(", ");
  return (
    <>
      <dt className="wrap-anywhere text-muted text-xs">{term}</dt>
      <dd className="wrap-anywhere font-mono">
        {values.length === 0 && <span className="font-sans text-muted">empty</span>}
        {isPlainIban(text) ? <Iban text={text} /> : <Untrusted>{text}</Untrusted>}
      </dd>
    </>
  );
}

function Compared({ set, comparison: { isMet, passed, cells } }: { set: string; comparison: RowComparison }) {
  return (
    <li
      className={clsx(
        "grid items-start gap-x-4 gap-y-1 px-3 py-2 sm:grid-cols-[9rem_minmax(0,1fr)]",
        !isMet && "bg-danger-soft",
      )}
    >
      <p className="wrap-anywhere font-medium">
        {listed((passed.length > 0 ? passed : cells).map(({ name }) => name))}{" "}
        {isMet ? (
          <Badge>Fits</Badge>
        ) : (
          <Badge tone="danger" icon={X}>
            Differs
          </Badge>
        )}
      </p>
      <dl className="grid items-baseline gap-x-3 gap-y-0.5 sm:grid-cols-[7rem_minmax(0,1fr)]">
        {passed.map(({ name, values }) => (
          <Values key={name} term="This call" values={values} />
        ))}
        {cells.map(({ name, values }) => (
          <Values key={name} term={`${set}.${name}`} values={values} />
        ))}
      </dl>
    </li>
  );
}

/** For each relation that a call fails: the row that comes closest, comparison by comparison. */
export function Mismatches({ mismatches }: { mismatches: readonly Mismatch[] }) {
  if (mismatches.length === 0) return null;
  return (
    <Card flush title={`The call against ${listed(new Set(mismatches.map(({ set }) => set)))}`}>
      <ul data-testid="mismatches" className="divide-y">
        {[...mismatches.entries()].map(([place, mismatch]) => (
          <li key={place} className="flex flex-col gap-2 px-4 py-3 text-[13px]">
            <p className="font-medium text-sm">{describe(mismatch)}</p>
            {mismatch.comparisons.length > 0 && (
              <ul className="divide-y overflow-hidden rounded-md border">
                {[...mismatch.comparisons.entries()].map(([part, comparison]) => (
                  <Compared key={part} set={mismatch.set} comparison={comparison} />
                ))}
              </ul>
            )}
            <RuleText rules={[{ line: mismatch.rule, text: mismatch.text }]} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
