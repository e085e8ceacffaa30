import { CONSOLE } from "../../../flow/events/scalars.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { formatVkey } from "../../../ledger/format/vkey.ts";
import { keyFolderPath, mountedKeyFolder } from "../../../ledger/key-folder.ts";
import { type Keys, readKeys } from "../../../ledger/keys.ts";
import type { Secret } from "../../../ledger/secret.ts";
import { keysUnder, listSuccessorPurposes } from "../../../ledger/succession.ts";
import { createRecorder, type Recorder, type Services } from "../../core/index.ts";
import { revokeConsoleKeys } from "../../governance/index.ts";

/** The names under which the log has gone on after losing events. Their signing keys derive from the secret. */
const listSuccessors = ({ events }: Governance): string[] =>
  events.flatMap((event) => (event.type === "log.recovered" ? (event.body.successor?.origin ?? []) : []));

function formatAddCommand(governance: Governance): string {
  const successors = listSuccessors(governance).map((origin) => ` --successor ${origin}`);
  return `flowledger keyset add secret DIR${successors.join("")}`;
}

/**
 * Puts a new secret in force, in the commit that records it, and returns its number. It takes the folder's newest if
 * that has not been used, and otherwise makes one, which also carries the lasting keys for `purposes`.
 */
export async function beginRotation(services: Services, purposes: readonly string[] = []): Promise<number> {
  const { folder, log, gate } = services;
  const { secret: outgoing } = log;
  const keys = { ...readKeys(keyFolderPath(folder)), secret: outgoing };
  let next = keys.secrets.readAll();
  if (next.number <= outgoing.number) {
    if (mountedKeyFolder()) {
      const how = `Make one with "${formatAddCommand(gate.governance)}", and mount it on every instance.`;
      throw new Refusal("conflict", `The mounted keys hold no new secret. ${how}`);
    }
    const signing = listSuccessors(gate.governance).flatMap((origin) => listSuccessorPurposes(keys, origin));
    next = await keys.secrets.add(outgoing, [...signing, ...purposes]);
  }
  await gate.write(
    (transaction, governance) => {
      if (log.secrets.inForce !== outgoing.number) throw new Refusal("conflict", "Another rotation has just begun.");
      recordRotation(createRecorder(transaction, governance), keys, log.origin, next);
    },
    { secrets: { inForce: next.number } },
  );
  return next.number;
}

/** Refuses a secret under which the log could not sign. Takes the keys as loaded. */
export function recordRotation(recorder: Recorder, keys: Keys, origin: string, next: Secret): void {
  const { governance } = recorder;
  const inForce = anchoringView(governance).logKeys.at(-1)?.body.vkey;
  if (!keysUnder({ ...keys, secret: next }, origin).signers.some(({ key }) => formatVkey(key) === inForce)) {
    const how = `Delete it everywhere, and make it again with "${formatAddCommand(governance)}".`;
    throw new Refusal("conflict", `${keys.secrets.path(next.number)} does not carry this log's signing key. ${how}`);
  }
  recorder.append("secret.rotated", CONSOLE, { secret: next.number });
  revokeConsoleKeys(recorder, keys.secrets, next.number);
}
