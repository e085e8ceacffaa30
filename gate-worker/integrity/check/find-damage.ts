import { keyFolderPath } from "../../../ledger/key-folder.ts";
import { readKeys } from "../../../ledger/keys.ts";
import type { Damage } from "../../../ledger/verify/damage.ts";
import { checkInSteps, type Unchecked } from "../../../ledger/verify/in-steps.ts";
import type { Services } from "../../core/index.ts";

export const listWholeLog = (size: number): Unchecked => ({ spans: [{ from: 0, to: size }], textsAfter: "" });

export const countUnchecked = ({ spans }: Unchecked): number => spans.reduce((sum, { from, to }) => sum + to - from, 0);

/** The first damage in these parts of the stored log. `pause` is awaited after each short step. */
export async function findDamage(
  { database, folder }: Services,
  asked: Unchecked,
  pause: (left: Unchecked) => Promise<unknown>,
): Promise<Damage | undefined> {
  let left = asked;
  async function goOn(): Promise<Damage | undefined> {
    // The key that signs may be newer than this process.
    const steps = checkInSteps({ database, folder, keys: readKeys(keyFolderPath(folder)) }, left);
    for (let step = await steps.next(); ; step = await steps.next()) {
      if (step.done) return step.value;
      left = step.value;
      await pause(left);
    }
  }
  // A key or a secret that was rotated during the check looks like damage, until the keys and the head are read again.
  for (let failedAt = ""; ; failedAt = JSON.stringify(left)) {
    const damage = await goOn();
    if (!damage || failedAt === JSON.stringify(left)) return damage;
  }
}
