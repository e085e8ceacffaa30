import type { Event } from "../../../flow/events/event.ts";

function named({ type, body }: Event): readonly number[] {
  switch (type) {
    case "call.decided":
      return body.verdict === "allow" && body.resumes !== undefined ? [body.resumes] : [];
    case "call.finished":
    case "request.opened":
      return [body.call];
    case "declassified":
      return [
        body.serves,
        ...(body.channel.name === "signed" ? body.channel.signatures.map(({ index }) => index) : []),
      ];
    case "request.signed":
    case "request.withdrawn":
    case "signature.refused":
      return [body.request];
    case "finding.raised":
      return body.events;
    case "finding.acknowledged":
      return [body.finding];
    case "note.added":
    case "content.revealed":
      return [body.event];
    case "person.joined":
      return [body.invite];
    case "grant.revoked":
      return [body.grant];
    case "signing-key.revoked":
      return [body.key];
    default:
      return [];
  }
}

/** The earlier events that an event is about: the call that it finishes, the request that it signs, and so on. */
export function referencedEvents(event: Event): number[] {
  const earlier = named(event).filter((index) => index < event.index);
  return earlier.length > 1 ? [...new Set(earlier)] : earlier;
}
