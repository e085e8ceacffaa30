import type { Services } from "./services.ts";

/** One value for each open log, made when it is first asked for. */
export function kept<Value>(make: (services: Services) => Value): (services: Services) => Value {
  const values = new WeakMap<Services["log"], Value>();
  return (services) => {
    const value = values.get(services.log) ?? make(services);
    values.set(services.log, value);
    return value;
  };
}

export const isErasure = ({ type }: { readonly type: string }): boolean => type === "content.erased";

/** For what is drawn from the vault: it lives in memory alone, and an erasure starts it afresh. */
export function keptUntilErasure<Value>(make: () => Value): (services: Services) => Value {
  const holderOf = kept(({ log }) => {
    const holder = { value: make() };
    log.subscribe((leaves) => {
      if (leaves.some(({ entry }) => isErasure(entry))) holder.value = make();
    });
    return holder;
  });
  return (services) => holderOf(services).value;
}
