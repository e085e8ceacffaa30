import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { parseCheckpoint } from "../../ledger/format/checkpoint.ts";
import { parseNote } from "../../ledger/format/note.ts";
import { portableSha256 } from "../../ledger/format/sha256.ts";
import { MAX_TRUST_BYTES, parseTrust } from "../../ledger/format/trust-file.ts";
import { readZip } from "../archive/read-zip.ts";
import { MAX_CHECKPOINT_BYTES } from "../verify/account.ts";
import type { Platform } from "../verify/platform.ts";
import { MAX_PROOF_BYTES, proofVerdict } from "../verify/proof-verdict.ts";
import type { Verdict } from "../verify/verdict.ts";
import { type VerifyOptions, verifyPack } from "../verify/verify-pack.ts";

const BROWSER: Platform = { sha256: portableSha256, toHex: bytesToHex, startSha256: () => sha256.create() };

export interface Chosen {
  readonly evidence: File;
  readonly trust: File | undefined;
  readonly since: File | undefined;
}

/** Throws if the trust file or the checkpoint cannot be read, which says nothing about the evidence. */
export async function checkChosen(chosen: Chosen, progress: NonNullable<VerifyOptions["progress"]>): Promise<Verdict> {
  const { evidence } = chosen;
  const trust = chosen.trust && parseTrust(BROWSER.sha256, await textOf(chosen.trust, MAX_TRUST_BYTES));
  const since = chosen.since && parseCheckpoint(parseNote(await textOf(chosen.since, MAX_CHECKPOINT_BYTES)).text);
  if (!evidence.name.toLowerCase().endsWith(".tlog-proof")) {
    return verifyPack(() => readZip(evidence), { platform: BROWSER, trust, since, progress });
  }
  if (!trust) throw new Error("A proof holds no key. Choose a trust file as well.");
  if (since) throw new Error("Only a pack can show that the log grew from an earlier checkpoint.");
  return proofVerdict(BROWSER.sha256, evidence.name, await textOf(evidence, MAX_PROOF_BYTES), trust);
}

async function textOf(file: File, maxBytes: number): Promise<string> {
  if (file.size > maxBytes) throw new Error(`${file.name} is over the limit of ${maxBytes} bytes.`);
  return (await file.text()).replaceAll("\r\n", "\n");
}
