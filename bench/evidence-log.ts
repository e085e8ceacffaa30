import type { Services } from "../gate-worker/core/services.ts";
import { acceptAnswer, requestFor } from "../gate-worker/integrity/anchoring/air-gap.ts";
import { addAnchor } from "../gate-worker/integrity/anchoring/configure.ts";
import { openAnchorer } from "../gate-worker/integrity/anchoring/open-anchorer.ts";
import { formatVkey, parseVkey } from "../ledger/format/vkey.ts";
import { nodeSha256 } from "../ledger/node-sha256.ts";
import { cosignCheckpoint } from "../ledger/witness/cosign-checkpoint.ts";
import type { WitnessFolder } from "../ledger/witness/folder.ts";
import { payInOneWrite } from "./paying-runs.ts";
import { setUpPayables } from "./speed/payer.ts";

const RUNS_AT_ONCE = 100;
const INVOICES = 2;

/**
 * Has the real gate decide `events` events, which a witness cosigns after every hundred runs. Returns the time of the
 * first of them, which comes after the system was set up.
 */
export async function fillLog(services: Services, witness: WitnessFolder, events: number): Promise<string> {
  const { log } = services;
  await setUpPayables(services);
  await witness.follow(parseVkey(nodeSha256, log.vkey));
  await addAnchor(services, { name: "witness", service: { kind: "witness", vkey: formatVkey(witness.signer.key) } });
  const anchorer = await openAnchorer(services);

  const from = new Date().toISOString();
  const end = log.head.size + events;
  for (let runs = 0; log.head.size < end; runs += RUNS_AT_ONCE) {
    const numbers = Array.from({ length: RUNS_AT_ONCE }, (_, n) => runs + n);
    await Promise.all(numbers.map((number) => payInOneWrite(services, { number, invoices: INVOICES })));
    const answer = await cosignCheckpoint(witness, await requestFor(services, anchorer, "witness"), new Date());
    if (answer.status !== 200) throw new Error(answer.reason);
    await acceptAnswer(services, anchorer, answer.cosigned);
  }
  return from;
}
