import { counted } from "../../flow/wording.ts";
import type { Comparison as Compared, Marked } from "../../gate-worker/approvals/index.ts";
import { Check, TriangleAlert } from "../ui/icons.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { Iban, isPlainIban } from "./iban.tsx";
import { MarkedText } from "./marked-text.tsx";

function Sentence({ comparison: { relation, of, edits, countries, disputedBy } }: { comparison: Compared }) {
  const whose = of.owner !== undefined && <Untrusted className="font-medium">{of.owner}</Untrusted>;
  const entry = (
    <>
      {of.isDomain ? "a domain" : "an entry"} in {of.set}
      {whose && <> ({whose})</>}
    </>
  );
  const abroad = countries && ` The country differs too: ${countries.value} instead of ${countries.trusted}.`;
  switch (relation) {
    case "same":
      if (!disputedBy) return <>It matches {entry}.</>;
      return (
        <>
          It is {entry}, but {disputedBy.isCertain ? "not" : "may not be"} the one that {disputedBy.set} has for this
          call.
        </>
      );
    case "look-alike":
      return <>It looks the same as {entry}, and is not.</>;
    case "close":
      return (
        <>
          It differs in {counted(edits, "character")} from {entry}.{abroad}
        </>
      );
    case "named":
      return (
        <>
          The source names {whose || "a listed party"}, whose entry in {of.set} is different.{abroad}
        </>
      );
    case "far":
      if (of.isDomain) return <>Its domain is unlike any that the policy names.</>;
      return (
        <>
          Nothing in {of.set} is like it. The nearest{whose && <> ({whose})</>} differs in {counted(edits, "character")}
          .
        </>
      );
  }
}

function Side({ side: { text, differing, lookAlikes = [] } }: { side: Marked }) {
  if (isPlainIban(text)) return <Iban text={text} differing={differing} />;
  return <MarkedText text={text} highlights={differing} lookAlikes={lookAlikes} />;
}

/** The value above the trusted one, character over character. */
export function Comparison({ comparison }: { comparison: Compared }) {
  const { relation, value, trusted } = comparison;
  if (relation === "same" && comparison.disputedBy) {
    return (
      <p className="text-[13px]">
        <TriangleAlert className="mr-1 inline size-3.5 align-[-0.15em] text-warning" />
        <Sentence comparison={comparison} />
      </p>
    );
  }
  if (relation === "same") {
    return (
      <p className="text-[13px] text-muted">
        <Check className="mr-1 inline size-3.5 align-[-0.15em] text-ok" />
        <Sentence comparison={comparison} />
      </p>
    );
  }
  return (
    <div className="rounded-md border px-3 py-2 text-[13px]">
      <p>
        <Sentence comparison={comparison} />
      </p>
      <dl className="mt-1.5 grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-0.5 [&_dd]:font-mono [&_dt]:text-muted [&_dt]:text-xs">
        <dt>This call</dt>
        <dd>
          <Side side={value} />
        </dd>
        <dt>Trusted</dt>
        <dd>
          <Side side={trusted} />
        </dd>
      </dl>
    </div>
  );
}
