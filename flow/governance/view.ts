import { type EventFor, type Fold, isFor } from "../events/event-types.ts";
import type { Governance } from "./state.ts";

/** A further fold of the governance stream, for state that one feature alone needs. It is always at the head. */
export function governanceView<Name extends Fold, State>(
  fold: Name,
  initial: () => State,
  evolve: (state: State, event: EventFor<Name>) => void,
): (governance: Governance) => State {
  const views = new WeakMap<Governance, { state: State; folded: number }>();
  return (governance) => {
    const view = views.get(governance) ?? { state: initial(), folded: 0 };
    views.set(governance, view);
    for (const event of governance.events.slice(view.folded)) if (isFor(fold, event)) evolve(view.state, event);
    view.folded = governance.events.length;
    return view.state;
  };
}
