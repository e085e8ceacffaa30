import type { KeyObject } from "node:crypto";
import { AnchorError } from "../../../ledger/anchors/anchor.ts";
import { toSpki } from "../../../ledger/anchors/spki.ts";
import { keyFolderPath, readPrivateKeys } from "../../../ledger/key-folder.ts";

/** Found by its public key, so that a file changes nothing until an event names it. */
export function loadAnchorKey(folder: string, spki: string): KeyObject {
  const lacking = "The anchor key is not in the key folder. Restore it, or rotate it.";
  let key: KeyObject | undefined;
  try {
    key = readPrivateKeys(keyFolderPath(folder), "anchor").find((each) => toSpki(each) === spki);
  } catch (cause) {
    throw new AnchorError("refused", lacking, { cause });
  }
  if (!key) throw new AnchorError("refused", lacking);
  return key;
}
