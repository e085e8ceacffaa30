import type { Event } from "../../../flow/events/event.ts";
import { earlier, type Section, type Span, within } from "./section.ts";

/** The settings that weaken a control while they are on. */
const WEAKENINGS = ["singlePerson", "browserKeys"] as const;
export type Weakening = (typeof WEAKENINGS)[number];

export interface HeldGrant extends Span {
  readonly event: number;
  readonly person: string;
  readonly kind: "role" | "group";
  readonly name: string;
  readonly by: string;
}

export interface Authority {
  /** Each with the part of the period for which it reached the system. */
  readonly grants: readonly HeldGrant[];
  readonly weakenings: readonly (Span & { readonly setting: Weakening; readonly event: number })[];
}

export function authoritySection(system: string): Section<Authority> {
  const given: Event<"grant.given">[] = [];
  const revoked = new Map<number, string>();
  const settings: Event<"setting.changed">[] = [];

  function heldOf({ index, time, actor, body: { person, access } }: Event<"grant.given">, end: string): HeldGrant {
    const { to, expires } = access;
    const until = earlier(expires ?? end, revoked.get(index) ?? end);
    const what = "role" in to ? { kind: "role" as const, name: to.role } : { kind: "group" as const, name: to.group };
    return { event: index, person, ...what, by: actor, from: time, until };
  }

  function spansOn(setting: Weakening, end: string) {
    const changes = settings.filter(({ body }) => body.name === setting);
    return changes.flatMap(({ index, time, body }, at) =>
      body.value === true ? [{ setting, event: index, from: time, until: changes[at + 1]?.time ?? end }] : [],
    );
  }

  return {
    hear({ event }) {
      if (event.type === "grant.given") {
        const { systems } = event.body.access;
        if (systems === "all" || systems.includes(system)) given.push(event);
      }
      if (event.type === "grant.revoked") revoked.set(event.body.grant, event.time);
      if (event.type === "setting.changed") settings.push(event);
    },
    figures(covered) {
      const grants = given.map((grant) => heldOf(grant, covered.until));
      const weakenings = WEAKENINGS.flatMap((setting) => spansOn(setting, covered.until));
      return { grants: within(covered, grants), weakenings: within(covered, weakenings) };
    },
  };
}
