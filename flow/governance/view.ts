import type { Event, GovernanceEventType } from "../events/event.ts";
import type { Governance } from "./state.ts";

/** A further fold of the governance stream, for state that one feature alone needs. It is always at the head. */
export function governanceView<State>(
  initial: () => State,
  evolve: (state: State, event: Event<GovernanceEventType>) => void,
): (governance: Governance) => State {
  const views = new WeakMap<Governance, { state: State; folded: number }>();
  return (governance) => {
    const view = views.get(governance) ?? { state: initial(), folded: 0 };
    views.set(governance, view);
    for (const event of governance.events.slice(view.folded)) evolve(view.state, event);
    view.folded = governance.events.length;
    return view.state;
  };
}
