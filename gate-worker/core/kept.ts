import type { Services } from "./services.ts";

const slot = globalThis as { flowledgerKept?: WeakMap<object, Map<string, unknown>> };

/** One of a kind for each open log. It is found by name, since Next bundles its own copies of this module. */
export function kept<Value>(name: string, make: (services: Services) => Value): (services: Services) => Value {
  return (services) => {
    slot.flowledgerKept ??= new WeakMap();
    const values = slot.flowledgerKept.get(services.log) ?? new Map<string, unknown>();
    slot.flowledgerKept.set(services.log, values);
    if (!values.has(name)) values.set(name, make(services));
    return values.get(name) as Value;
  };
}

export const isErasure = ({ type }: { readonly type: string }): boolean => type === "content.erased";

/** For what is drawn from the vault: it lives in memory alone, and an erasure starts it afresh. */
export function keptUntilErasure<Value>(name: string, make: () => Value): (services: Services) => Value {
  const holderOf = kept(name, ({ log }) => {
    const holder = { value: make() };
    log.subscribe((leaves) => {
      if (leaves.some(({ entry }) => isErasure(entry))) holder.value = make();
    });
    return holder;
  });
  return (services) => holderOf(services).value;
}
