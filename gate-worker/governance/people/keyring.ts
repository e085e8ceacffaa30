import type { Enrolment } from "../../../flow/governance/enrolment.ts";
import { isOn } from "../../../flow/governance/settings.ts";
import type { Services } from "../../core/index.ts";
import { findWaitingKey } from "./offer-key.ts";
import { absentName, readProfiles } from "./profile.ts";
import { type KeyHandle, listUsableKeys } from "./signing-keys.ts";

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

export async function readKeyring(services: Services, person: string): Promise<Keyring> {
  const { governance } = services.gate;
  const profile = (await readProfiles(services, [person])).get(person);
  return {
    log: governance.origin,
    origin: services.publicUrl,
    person,
    name: profile?.name ?? absentName(services, person),
    email: profile?.email ?? person,
    keys: listUsableKeys(services, person),
    takesBrowserKeys: isOn(governance, "browserKeys"),
    waiting: await findWaitingKey(services, person),
  };
}
