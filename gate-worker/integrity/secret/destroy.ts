import { Refusal } from "../../../flow/refusal.ts";
import { keyFolderPath, mountedKeyFolder } from "../../../ledger/key-folder.ts";
import { readKeys } from "../../../ledger/keys.ts";
import { sameMac, TableKeys } from "../../../ledger/store/table-keys.ts";
import type { Services } from "../../core/index.ts";
import { isRotating } from "./finish.ts";

/** The numbers of the secrets in this instance's key folder that nothing needs. Refuses while a rotation is under way. */
export function listRetiredSecrets(services: Services): number[] {
  const { folder, log } = services;
  if (isRotating(services)) {
    throw new Refusal("conflict", 'Rows are still under the old secret. Finish with "flowledger keyset rotate".');
  }
  // A running server goes on from memory, and would not notice that the only file to keep is lost or replaced.
  const { secrets } = readKeys(keyFolderPath(folder));
  const stored = secrets.find(log.secrets.inForce);
  if (!stored || !sameMac(new TableKeys(stored).keyCheck, new TableKeys(log.secret).keyCheck)) {
    const path = secrets.path(log.secrets.inForce);
    throw new Refusal("conflict", `${path} is missing, or is not the secret in force. Put it back first.`);
  }
  return secrets.list().filter((number) => number < log.secrets.oldest);
}

/** Mounted keys are never written to, so there the operator removes the files. */
export async function destroyRetiredSecrets(services: Services): Promise<void> {
  const { keys, database } = services;
  const retired = listRetiredSecrets(services);
  if (database.embedded) await (await import("../../../db/scrub.ts")).scrubEmbedded(database.sql);
  if (!mountedKeyFolder()) for (const number of retired) await keys.secrets.destroy(number);
}
