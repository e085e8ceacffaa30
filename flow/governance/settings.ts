import type { Governance } from "./state.ts";

/** The settings that the rules read. Each is off until an event turns it on. */
export type Switch = "singlePerson" | "browserKeys" | "blockWhenAnchorOverdue" | "consoleClosed";

export const isOn = (governance: Governance, name: Switch): boolean =>
  governance.settings.get(name)?.body.value === true;
