import type { Link } from "../events/value.ts";
import { carriedInto } from "./carried.ts";
import { joinProvenance, type Provenance } from "./provenance.ts";
import type { Scope } from "./scope.ts";
import type { Context } from "./state.ts";
import { withUnseen } from "./unseen.ts";

/** An empty context is unlabelled only while it is empty: the first thing read replaces it. */
export function afterReading(scope: Scope, read: Provenance): Context {
  const { context } = scope.run;
  const { label, origins } = joinProvenance(context.link === null ? carriedInto(scope.run) : context, read);
  return withUnseen(scope, { label, origins, link: scope.index });
}

export function makeLink(scope: Scope, read: Provenance): Link {
  return { after: scope.run.context.link, label: afterReading(scope, read).label };
}
