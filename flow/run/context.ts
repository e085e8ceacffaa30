import type { Link } from "../events/value.ts";
import { joinProvenance, type Provenance } from "./provenance.ts";
import type { Context } from "./state.ts";

/** An empty context is unlabelled only while it is empty: the first thing read replaces it. */
export function afterReading(context: Context, read: Provenance, link: number): Context {
  const { label, origins } = context.link === null ? read : joinProvenance(context, read);
  return { label, origins, link };
}

export function makeLink(context: Context, read: Provenance, index: number): Link {
  return { after: context.link, label: afterReading(context, read, index).label };
}
