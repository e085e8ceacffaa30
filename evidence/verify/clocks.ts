import type { Event } from "../../flow/events/event.ts";
import { toBase64 } from "../../ledger/format/base64.ts";
import { MAX_SKEW_MS } from "../../ledger/format/receipt.ts";
import { quorumReach, type Trust } from "../../ledger/format/trust.ts";
import type { VerifierKey } from "../../ledger/format/vkey.ts";
import { utc } from "../pack/describe-scope.ts";
import type { CheckedReceipt } from "./receipts.ts";

const NEVER = Number.POSITIVE_INFINITY;

/** For the events below `size` that no smaller tree holds. */
interface Bound {
  readonly size: number;
  /** The earliest time at which any service had seen them. */
  readonly seen: number;
  /** The earliest time at which a trusted authority, Sigstore log or quorum of witnesses had. */
  readonly fixed: number;
}

/** Holds event times between the anchors' times: an anchor comes after what it covers, and before what records it. */
export class Clocks {
  readonly #receipts: ReadonlyMap<string, CheckedReceipt>;
  /** Largest first. */
  readonly #bounds: Bound[] = [];
  /** The longest that an event in scope went unanchored. Until then it could have been rewritten, or back-dated. */
  longestWait: { readonly index: number; readonly ms: number } | undefined;

  constructor(receipts: ReadonlyMap<string, CheckedReceipt>, { quorum }: Trust) {
    this.#receipts = receipts;
    const cosigned = new Map<VerifierKey, number>();
    let [seen, stamped] = [NEVER, NEVER];
    for (const { size, attestation, trusted } of [...receipts.values()].sort((one, other) => other.size - one.size)) {
      if (!attestation) continue;
      const { witness } = attestation;
      const time = attestation.time.getTime();
      seen = Math.min(seen, time);
      if (trusted && witness) cosigned.set(witness, Math.min(cosigned.get(witness) ?? NEVER, time));
      else if (trusted) stamped = Math.min(stamped, time);
      const witnessed = quorum ? -quorumReach(quorum, (key) => -(cosigned.get(key) ?? NEVER)) : NEVER;
      this.#bounds.push({ size, seen, fixed: Math.min(stamped, witnessed) });
    }
  }

  /** Takes events in the log's order, and says what is wrong with this one's time, if anything. */
  faultOf(event: Event, inScope: boolean): string | undefined {
    while ((this.#bounds.at(-1)?.size ?? NEVER) <= event.index) this.#bounds.pop();
    const { seen, fixed } = this.#bounds.at(-1) ?? { seen: NEVER, fixed: NEVER };
    const time = Date.parse(event.time);
    if (time > seen + MAX_SKEW_MS) return `it is dated ${utc(time)}, but an anchor had seen it by ${utc(seen)}`;
    if (inScope && fixed !== NEVER && fixed - time > (this.longestWait?.ms ?? -NEVER)) {
      this.longestWait = { index: event.index, ms: fixed - time };
    }
    return event.type === "anchor.recorded" ? this.#faultOfRecord(event, time) : undefined;
  }

  #faultOfRecord({ body }: Event<"anchor.recorded">, time: number): string | undefined {
    const receipt = this.#receipts.get(body.receipt);
    if (!receipt) return "the receipt that it records is not in the pack";
    const attested = receipt.attestation?.time.toISOString() ?? body.time;
    const agrees = receipt.kind === body.kind && receipt.size === body.size && toBase64(receipt.root) === body.root;
    if (!agrees || attested !== body.time) return "it says otherwise than the receipt that it records";
    if (time >= Date.parse(attested) - MAX_SKEW_MS) return undefined;
    return `it is back-dated to ${utc(time)}, since it records an anchor of ${utc(attested)}`;
  }
}
