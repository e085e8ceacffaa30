import { counted, errorMessage, printable } from "../../flow/wording.ts";
import type { Sha256 } from "../../ledger/format/sha256.ts";
import type { Trust } from "../../ledger/format/trust.ts";
import { Flaw } from "../archive/files.ts";
import { utc } from "../pack/describe-scope.ts";
import { parseEvent } from "./read-events.ts";
import { failure, STANDINGS, type Verdict } from "./verdict.ts";
import { verifyProof } from "./verify-proof.ts";

/** A leaf in base64, the longest proof, and a checkpoint. */
export const MAX_PROOF_BYTES = 256 * 1024;

/** The verdict on a `.tlog-proof` named `file`. It holds no key, so it cannot be checked without trust. */
export function proofVerdict(sha256: Sha256, file: string, text: string, trust: Trust): Verdict {
  try {
    const { leaf, index, origin, size, witnesses, hasQuorum } = verifyProof(sha256, text, trust);
    const event = parseEvent(leaf);
    if (typeof event === "string" || event.index !== index) throw new Error(`Its leaf is not event ${index}.`);
    if (trust.quorum && !hasQuorum) throw new Error("The witnesses of your trust file did not cosign its checkpoint.");
    const standing = hasQuorum ? "witnessed" : "signed";
    return {
      ok: true,
      trusted: true,
      standing,
      headline: printable(`${STANDINGS[standing]}: event ${index} of ${origin}.`),
      through: index,
      proved: [
        `Event ${index} (${event.type}, ${utc(event.time)}) is in the signed tree of ${counted(size, "event")}.`,
        ...(hasQuorum ? [printable(`That tree was witnessed by ${witnesses.join(", ")}.`)] : []),
      ],
      notProved: [
        ...(hasQuorum ? [] : ["That it was never rewritten: whoever holds the log's key could have."]),
        "Its timestamps, that it follows from the policy, or what else happened. A pack proves those.",
      ],
      flaws: [],
    };
  } catch (cause) {
    return failure([new Flaw(file, `does not verify. ${errorMessage(cause)}`, { cause })], true);
  }
}
