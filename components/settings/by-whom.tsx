import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

export type Namer = (actor: string) => string;

/** "Revoked by Ada Okafor on 2026-10-01." */
export function ByWhom({
  verb,
  event,
  nameOf,
}: {
  verb: string;
  event: { actor: string; time: string };
  nameOf: Namer;
}) {
  return (
    <>
      {verb} by <Untrusted>{nameOf(event.actor)}</Untrusted> on <Time value={event.time} precision="day" />.{" "}
    </>
  );
}
