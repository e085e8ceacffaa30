import type { Keyring, NewKey, Vouch } from "../../gate-worker/governance/index.ts";
import type { ActionResult } from "../ui/action-form.tsx";

/** The viewer's keys, with the actions by which a key is enrolled. */
export interface ViewerKeyring extends Keyring {
  readonly actions: {
    offer(key: NewKey): Promise<ActionResult>;
    vouch(person: string, vouch: Vouch): Promise<ActionResult>;
    discard(person: string): Promise<ActionResult>;
  };
}
