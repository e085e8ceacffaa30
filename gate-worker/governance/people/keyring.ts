import type { Enrolment } from "../../../flow/governance/enrolment.ts";
import { isOn } from "../../../flow/governance/settings.ts";
import type { Services } from "../../core/services.ts";
import { waitingKeyOf } from "./offer-key.ts";
import { absentName, profilesOf } from "./profile.ts";
import { type KeyHandle, usableKeysOf } from "./signing-keys.ts";

/** What a browser needs to sign as a person, and to make them a new key. */
export interface Keyring {
  readonly log: string;
  readonly origin: string;
  readonly person: string;
  readonly name: string;
  readonly email: string;
  readonly keys: readonly KeyHandle[];
  readonly takesBrowserKeys: boolean;
  readonly waiting: Enrolment | undefined;
}

export async function keyringOf(services: Services, person: string): Promise<Keyring> {
  const { governance } = services.gate;
  const profile = (await profilesOf(services, [person])).get(person);
  return {
    log: governance.origin,
    origin: services.publicUrl,
    person,
    name: profile?.name ?? absentName(services, person),
    email: profile?.email ?? person,
    keys: usableKeysOf(services, person),
    takesBrowserKeys: isOn(governance, "browserKeys"),
    waiting: await waitingKeyOf(services, person),
  };
}
