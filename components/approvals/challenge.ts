import type { Event } from "../../flow/events/event.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Decision } from "../../flow/signing/signer.ts";
import { buildStatement, hashStatement } from "../../flow/signing/statement.ts";
import { fromBase64Url, toBase64Url } from "../../ledger/format/base64.ts";
import { computeCommitment, SALT_BYTES } from "../../ledger/format/commitment.ts";
import { portableSha256 } from "../../ledger/format/sha256.ts";
import type { Openings } from "./shown-values.tsx";

export interface Signing {
  readonly log: string;
  readonly opened: Event<"request.opened">;
  readonly signer: string;
  readonly shown: Openings;
  readonly decision: Decision;
  readonly reason: string;
  readonly confirmed: [number, number][];
}

/** Whether each value of the call is among those shown, and is the one that the request commits to. */
function showsWhatIsSigned({ body }: Event<"request.opened">, shown: Openings): boolean {
  return body.arguments.every(({ name, content }) => {
    const opening = Object.hasOwn(shown, name) ? shown[name] : undefined;
    if (content === undefined) return true;
    return opening && computeCommitment(portableSha256, fromBase64Url(opening.salt), opening.content) === content;
  });
}

/** Worked out in the browser, which takes no challenge from the server. Anyone may reject what they cannot see. */
export function challengeFor({ log, opened, signer, shown, decision, reason, confirmed }: Signing) {
  if (decision === "approve" && !showsWhatIsSigned(opened, shown)) {
    throw new Refusal(
      "conflict",
      "The values on this page are not those that the request holds, so nothing was signed.",
    );
  }
  const salt = crypto.getRandomValues(new Uint8Array(SALT_BYTES));
  const signed = { decision, reason: computeCommitment(portableSha256, salt, reason), confirmed };
  return { challenge: hashStatement(buildStatement(log, opened, signer, signed)), salt: toBase64Url(salt) };
}
