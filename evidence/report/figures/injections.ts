import type { Event } from "../../../flow/events/event.ts";
import type { Label } from "../../../flow/label.ts";
import { findTrustInjection, type InjectionKind } from "../../../flow/trust-injections.ts";
import { getOrInsert, type Section } from "./section.ts";

type ByKind = Record<InjectionKind, number>;

export interface SignedDeclassification {
  readonly event: number;
  readonly time: string;
  readonly kind: "endorse" | "release" | "override";
  readonly tool: string | null;
  readonly argument: string | null;
  readonly from: Label;
  readonly to: Label;
  readonly call: number;
  readonly request: number;
  readonly signatures: readonly { readonly event: number; readonly signer: string; readonly browserKey: boolean }[];
}

export interface Injections {
  /** Each event once. A principal's row counts every event that they answer for, alone or with others. */
  readonly byKind: ByKind;
  readonly typedBits: number;
  readonly byPrincipal: readonly (ByKind & { readonly principal: string; readonly first: number })[];
  readonly signed: readonly SignedDeclassification[];
}

const none = (): ByKind => ({ signed: 0, typed: 0, attestation: 0, change: 0, grant: 0 });

export const countInjections = ({ signed, typed, attestation, change, grant }: ByKind): number =>
  signed + typed + attestation + change + grant;

/** Of the events that name no system, those that can bear on this one. */
function reaches(event: Event, system: string): boolean {
  if (event.type === "grant.given") {
    const { systems } = event.body.access;
    return systems === "all" || systems.includes(system);
  }
  if (event.type === "key.created") {
    const gates = event.body.rights.filter((right) => right.startsWith("gate:"));
    return gates.length === 0 || gates.includes(`gate:${system}`);
  }
  return event.type === "setting.changed" || event.type === "signing-key.enrolled";
}

function signedOf({ index, time, body }: Event<"declassified">): SignedDeclassification[] {
  const { kind, tool = null, argument = null, from, to, serves: call, channel } = body;
  if (channel.name !== "signed") return [];
  const signatures = channel.signatures.map((signature) => ({
    event: signature.index,
    signer: signature.signer,
    browserKey: signature.browserKey ?? false,
  }));
  return [{ event: index, time, kind, tool, argument, from, to, call, request: channel.request, signatures }];
}

export function injectionsSection(system: string): Section<Injections> {
  const byKind = none();
  const byPrincipal = new Map<string, Injections["byPrincipal"][number]>();
  const signed: SignedDeclassification[] = [];
  let typedBits = 0;
  return {
    hear({ event, governance, inPeriod, isOwn }) {
      const injection = inPeriod && (isOwn || reaches(event, system)) && findTrustInjection(governance, event);
      if (!injection) return;
      byKind[injection.kind] += 1;
      typedBits += injection.bits ?? 0;
      for (const principal of new Set(injection.answerable.map((each) => each.principal))) {
        getOrInsert(byPrincipal, principal, () => ({ principal, first: event.index, ...none() }))[injection.kind] += 1;
      }
      if (event.type === "declassified") signed.push(...signedOf(event));
    },
    figures: () => ({
      byKind,
      typedBits,
      byPrincipal: [...byPrincipal.values()].sort(
        (one, other) => other.signed - one.signed || countInjections(other) - countInjections(one),
      ),
      signed,
    }),
  };
}
