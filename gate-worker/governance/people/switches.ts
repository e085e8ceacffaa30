import { isOn, type Switch } from "../../../flow/governance/settings.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";

/** The switches that loosen the rules about people. */
export const PEOPLE_SWITCHES = ["singlePerson", "browserKeys"] as const satisfies Switch[];
export type PeopleSwitch = (typeof PEOPLE_SWITCHES)[number];

export function setSwitch({ gate }: Services, actor: string, name: PeopleSwitch, value: boolean) {
  return gate.record((recorder) => {
    if (isOn(recorder.governance, name) === value)
      throw new Refusal("conflict", `It is ${value ? "on" : "off"} already.`);
    return recorder.append("setting.changed", actor, { name, value });
  });
}
