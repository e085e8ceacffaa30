import { Broken, known, type Leaf, type Passed } from "./leaf.ts";
import type { Conversation, RunTree } from "./tree.ts";

/** No policy can give a run more. */
const MOST_BITS = 256;

export function spendBits(tree: RunTree, bits: number): void {
  tree.bits += bits;
  if (bits > 0 && tree.bits > MOST_BITS)
    throw new Broken(`Its run has used ${tree.bits} bits, of at most ${MOST_BITS}.`);
}

/** Keeps track of requests and of what was signed on them. */
export function track(tree: RunTree, leaf: Leaf): void {
  const { index, type, body } = leaf;
  if (type === "request.opened") {
    tree.requests.set(index, { opened: leaf, signatures: new Map(), isRefused: false, spentOn: undefined });
  } else if (type === "request.signed" || type === "request.withdrawn") {
    const request = known(tree.requests, body.request, "a request");
    const signature = body.assertion?.signature;
    if (signature !== undefined && tree.signatures.has(signature)) throw new Broken("Its signature was used before.");
    if (signature !== undefined) tree.signatures.add(signature);
    if (body.decision === "approve") request.signatures.set(index, leaf);
    else request.isRefused = true;
  }
}

const contentsOf = (passed: readonly Passed[] = []) => passed.map(({ name, content }) => `${name}=${content}`).join();

/** An approval lets one call through, once: the very call that it froze. */
export function spendRequest(tree: RunTree, call: Leaf): void {
  const request = known(tree.requests, call.body.resumes, "a request");
  if (request.spentOn !== undefined) throw new Broken(`Its request was already used, by event ${request.spentOn}.`);
  request.spentOn = call.index;
  const { body } = request.opened;
  if (request.isRefused) throw new Broken("Its request was rejected, revoked or withdrawn.");
  if (call.time >= (body.expires ?? "")) throw new Broken("Its request had expired.");
  const frozen = known(tree.decisions, body.call, "a call").leaf;
  if (contentsOf(frozen.body.arguments) !== contentsOf(call.body.arguments))
    throw new Broken("Its arguments are not those that were signed.");
}

/** A signature is bound to its request, and the request to one call, so no signature serves twice. */
export function spendSignatures(tree: RunTree, run: Conversation, { body }: Leaf): void {
  const request = known(tree.requests, body.channel?.request, "a request");
  if (request.spentOn !== body.serves) throw new Broken("Its signatures were not given for the call that it serves.");
  const signers = new Set<string>();
  for (const { index, signer } of body.channel?.signatures ?? []) {
    if (request.signatures.get(index)?.actor !== signer)
      throw new Broken(`Event ${index} is no approval of its request.`);
    if (signer === run.opened.body.person || signer === run.opened.actor)
      throw new Broken("The requester signed for it.");
    signers.add(signer);
  }
  const needed = Math.max(1, ...(request.opened.body.terms ?? []).map(({ quorum }) => quorum));
  if (signers.size < needed) throw new Broken(`It has ${signers.size} of the ${needed} signers that it needs.`);
}
