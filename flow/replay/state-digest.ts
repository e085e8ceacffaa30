import type { Event } from "../events/event.ts";
import type { Origins, Provenance } from "../run/provenance.ts";
import type { Family, Run } from "../run/state.ts";

/** SHA-256, in lowercase hex. */
export type Hash = (text: string) => string;

export const INITIAL_DIGEST = "0".repeat(64);

const described = new WeakMap<Origins, string>();

function describe({ label, origins }: Provenance): string {
  let text = described.get(origins);
  if (text === undefined) {
    const entries = [...origins].map(
      ([name, origin]) => `${name}:${origin.label}${origin.endorsed ? ":endorsed" : ""}`,
    );
    text = entries.sort().join(",");
    described.set(origins, text);
  }
  return `${label} <- ${text}`;
}

/**
 * The digest of label state after one more event of a run: a chain over each node's label and origins, the context
 * and the bits spent. It is taken from the folded state and not from the leaf, and events outside runs leave it alone.
 */
export function nextDigest(hash: Hash, digest: string, family: Family, run: Run, event: Event): string {
  const index = event.type === "declassified" ? event.body.serves : event.index;
  const node = family.values.get(index) ?? family.calls.get(index) ?? family.plans.get(index);
  return hash(
    `${digest}\n${event.index}\n${node ? describe(node) : ""}\n${describe(run.context)}\n${family.bitsSpent}`,
  );
}
