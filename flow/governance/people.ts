import type { Event } from "../events/event.ts";
import { type EventFor, unhandled } from "../events/event-types.ts";
import type { Access, Role } from "../events/people.ts";

export interface Invite {
  readonly created: Event<"invite.created">;
  accepted?: Event<"person.joined">;
  revoked?: Event<"invite.revoked">;
}

export interface Grant {
  readonly given: Event<"grant.given">;
  revoked?: Event<"grant.revoked">;
}

export interface SigningKey {
  readonly enrolled: Event<"signing-key.enrolled">;
  revoked?: Event<"signing-key.revoked">;
}

export interface Person {
  /** The latest, which holds their current profile. */
  joined: Event<"person.joined">;
  /** The latest. No login from before it counts. */
  signedOut?: Event<"person.signed-out">;
  readonly grants: Grant[];
  readonly signingKeys: SigningKey[];
}

/** Invites, grants and signing keys are known by the index of the event that made them. */
export interface People {
  readonly people: Map<string, Person>;
  readonly invites: Map<number, Invite>;
  readonly grants: Map<number, Grant>;
  readonly signingKeys: Map<number, SigningKey>;
}

export const initialPeople = (): People => ({
  people: new Map(),
  invites: new Map(),
  grants: new Map(),
  signingKeys: new Map(),
});

export function evolvePeople(state: People, event: EventFor<"people">): void {
  switch (event.type) {
    case "invite.created":
      state.invites.set(event.index, { created: event });
      break;
    case "invite.revoked": {
      const invite = state.invites.get(event.body.invite);
      if (invite) invite.revoked = event;
      break;
    }
    case "person.signed-out": {
      const person = state.people.get(event.body.person);
      if (person) person.signedOut = event;
      break;
    }
    case "person.joined": {
      const invite = state.invites.get(event.body.invite);
      if (invite) invite.accepted = event;
      const person = state.people.get(event.actor);
      if (person) person.joined = event;
      else state.people.set(event.actor, { joined: event, grants: [], signingKeys: [] });
      break;
    }
    case "grant.given": {
      const grant = { given: event };
      state.grants.set(event.index, grant);
      state.people.get(event.body.person)?.grants.push(grant);
      break;
    }
    case "grant.revoked": {
      const grant = state.grants.get(event.body.grant);
      if (grant) grant.revoked = event;
      break;
    }
    case "signing-key.enrolled": {
      const key = { enrolled: event };
      state.signingKeys.set(event.index, key);
      state.people.get(event.body.person)?.signingKeys.push(key);
      break;
    }
    case "signing-key.revoked": {
      const key = state.signingKeys.get(event.body.key);
      if (key) key.revoked = event;
      break;
    }
    default:
      unhandled(event);
  }
}

export function isInForce({ given, revoked }: Grant, time: string): boolean {
  const { expires } = given.body.access;
  return !revoked && (expires === null || time < expires);
}

/** What a person holds at a time. With a system, only what reaches that system. */
export function listAccess(state: People, person: string, time: string, system?: string): Access[] {
  return (state.people.get(person)?.grants ?? [])
    .filter((grant) => isInForce(grant, time))
    .map(({ given }) => given.body.access)
    .filter(({ systems }) => system === undefined || systems === "all" || systems.includes(system));
}

export function hasRole(state: People, person: string, role: Role, time: string, system?: string): boolean {
  return listAccess(state, person, time, system).some(({ to }) => "role" in to && to.role === role);
}

export function isInGroup(state: People, person: string, group: string, time: string, system: string): boolean {
  return listAccess(state, person, time, system).some(({ to }) => "group" in to && to.group === group);
}

/** Whether this lets its holder manage people, keys and settings. An admin of some systems only may not. */
export const administers = ({ to, systems }: Access): boolean =>
  "role" in to && to.role === "admin" && systems === "all";

export function listAdminGrants(state: People, time: string): Grant[] {
  return [...state.grants.values()].filter((grant) => isInForce(grant, time) && administers(grant.given.body.access));
}
