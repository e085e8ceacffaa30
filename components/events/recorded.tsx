import { type Event, isRunEvent } from "../../flow/events/event.ts";
import { commitmentsOf } from "../../flow/replay/commitments.ts";
import type { EventDetail } from "../../gate-worker/queries/rows.ts";
import { Card, Disclosure } from "../ui/card.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Untrusted, UntrustedBlock } from "../ui/untrusted.tsx";

/** Digests, keys and ids: they are in the leaf, one click deeper. */
const OPAQUE = /[\w+/-]{24}/;

function inWords(value: unknown): string {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(inWords).join("; ") || "none";
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${inWords(part)}`)
    .join(", ");
}

/** The readable fields of a governance or operations event. A run's events have cards of their own. */
export function RecordedFields({ event }: { event: Event }) {
  if (isRunEvent(event) || event.type === "finding.raised") return null;
  const committed = new Set<unknown>(commitmentsOf(event));
  const fields = Object.entries(event.body)
    .filter(([, value]) => !committed.has(value))
    .map(([name, value]) => [name, inWords(value)] as const)
    .filter(([, text]) => !OPAQUE.test(text));
  if (fields.length === 0) return null;
  return (
    <Card title="What is recorded">
      <DescriptionList>
        {fields.map(([name, text]) => (
          <Description key={name} term={name}>
            <Untrusted>{text}</Untrusted>
          </Description>
        ))}
      </DescriptionList>
    </Card>
  );
}

export function RawLeaf({ detail: { event, hash } }: { detail: EventDetail }) {
  return (
    <Disclosure summary="The leaf and its hash">
      <div className="flex flex-col gap-2">
        <UntrustedBlock>{JSON.stringify(event, null, 2)}</UntrustedBlock>
        <code className="break-all text-muted text-xs">{hash}</code>
      </div>
    </Disclosure>
  );
}
