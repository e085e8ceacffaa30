import type { Body } from "../events/event.ts";
import { joinProvenance, NO_ANCESTRY, type Provenance, UNSEEN } from "./provenance.ts";
import type { Scope } from "./scope.ts";
import type { Run } from "./state.ts";
import { withUnseen } from "./unseen.ts";

export type Continuation = NonNullable<Body<"run.opened">["continues"]>;

/** What a run takes over from the one that it continues. It vouches for nothing, and only makes a context stricter. */
export function carriedInto({ parent, opened }: Pick<Run, "parent" | "opened">): Provenance {
  if (parent) return carriedInto(parent);
  const { continues } = opened.body;
  if (!continues) return NO_ANCESTRY;
  // The events by which they entered are another run's.
  const origins = continues.origins.map(({ source, field, label, endorsed = false, unseen }) => {
    const key = unseen ? UNSEEN : `${source ?? ""}/${field ?? ""}`;
    return [key, { source, field, label, endorsed, unseen, node: null }] as const;
  });
  return { label: continues.label, origins: new Map(origins) };
}

/** What this run hands to the one that continues it. */
export function handOver(scope: Scope): Continuation {
  const { run, family } = scope;
  const read = run.context.link === null ? NO_ANCESTRY : run.context;
  const { label, origins } = withUnseen(scope, { ...joinProvenance(carriedInto(run), read), link: null });
  return {
    run: run.id,
    label,
    origins: [...origins.values()].map(({ source, field, label, endorsed, unseen }) => ({
      source,
      field,
      label,
      endorsed: endorsed || undefined,
      unseen,
    })),
    bitsSpent: family.bitsSpent,
    listBitsSpent: family.listBitsSpent || undefined,
  };
}
