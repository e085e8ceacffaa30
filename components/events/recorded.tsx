import { type Event, isRunEvent } from "../../flow/events/event.ts";
import { time } from "../../flow/events/scalars.ts";
import type { EventDetail } from "../../gate-worker/audit/index.ts";
import { Card, Disclosure } from "../ui/card.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted, UntrustedBlock } from "../ui/untrusted.tsx";

/** Commitments, digests, keys and ids: they are in the leaf, one click deeper. */
const OPAQUE = /^[\w+/=-]{22,}$/;

interface Field {
  readonly path: readonly string[];
  readonly text: string;
}

function fieldsOf(value: unknown, path: readonly string[]): Field[] {
  if (value === null) return [{ path, text: "none" }];
  if (typeof value === "boolean") return [{ path, text: value ? "yes" : "no" }];
  if (typeof value !== "object") return OPAQUE.test(String(value)) ? [] : [{ path, text: String(value) }];
  if (!Array.isArray(value)) return Object.entries(value).flatMap(([name, part]) => fieldsOf(part, [...path, name]));
  const parts = value.flatMap((part, place) => fieldsOf(part, [...path, String(place + 1)]));
  const isFlat = parts.length > 0 && value.every((part) => typeof part !== "object" || Array.isArray(part));
  return isFlat
    ? [{ path, text: JSON.stringify(value).slice(1, -1).replaceAll('"', "").replaceAll(",", ", ") }]
    : parts;
}

const termOf = ({ path }: Field) => path.join(" ").replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** The readable fields of a governance or operations event. A run's events and findings have cards of their own. */
export function RecordedFields({ event }: { event: Event }) {
  const fields = isRunEvent(event) || event.type === "finding.raised" ? [] : fieldsOf(event.body, []);
  if (fields.length === 0) return null;
  return (
    <Card title="What is recorded">
      <DescriptionList>
        {fields.map((field) => (
          <Description key={termOf(field)} term={termOf(field)}>
            {time.safeParse(field.text).success ? (
              <Time value={field.text} withZone />
            ) : (
              <Untrusted>{field.text}</Untrusted>
            )}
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
