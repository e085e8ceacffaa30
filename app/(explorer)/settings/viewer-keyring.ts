import type { ViewerKeyring } from "../../../components/signing/keyring.ts";
import type { Services } from "../../../gate-worker/core/index.ts";
import { readKeyring } from "../../../gate-worker/governance/index.ts";
import { discardKeyAction, offerKeyAction, vouchAction } from "./signing-key-actions.ts";

export async function readViewerKeyring(services: Services, person: string): Promise<ViewerKeyring> {
  const actions = { offer: offerKeyAction, vouch: vouchAction, discard: discardKeyAction };
  return { ...(await readKeyring(services, person)), actions };
}
