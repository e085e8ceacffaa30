import { secretVariable } from "../../../db/secret-variable.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import { type Anchor, AnchorError } from "../../../ledger/anchors/anchor.ts";
import { witnessAnchor } from "../../../ledger/anchors/witness.ts";
import { fromBase64 } from "../../../ledger/format/base64.ts";
import { parseVkey } from "../../../ledger/format/vkey.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";
import type { Services } from "../../core/index.ts";
import { loadAnchorKey } from "./anchor-key.ts";
import type { Standing } from "./book.ts";
import { readAnchorService } from "./service.ts";

function authorizationIn(variable: string): string {
  let value: string | undefined;
  try {
    value = secretVariable(variable);
  } catch (cause) {
    throw new AnchorError("refused", (cause as Error).message, { cause });
  }
  if (value !== undefined && /^[ -~]+$/.test(value)) return value;
  // The value stays out of every message, since a failure is recorded for good.
  throw new AnchorError("refused", `The environment variable ${variable} is not set to a header's value.`);
}

/** The client for an anchor, with the keys in force now. The large libraries load only where they are used. */
export async function connect({ log, gate, folder }: Services, { added, recorded }: Standing): Promise<Anchor> {
  const service = await readAnchorService(log, added);
  switch (service.kind) {
    case "witness":
      if (!service.url) throw new AnchorError("refused", "This witness is reached by carrying files.");
      return witnessAnchor(service.url, parseVkey(nodeSha256, service.vkey), log, recorded?.body.size);
    case "rfc3161": {
      const { url, authorizationVariable: variable } = service;
      const authorization = variable && authorizationIn(variable);
      const { authorityAnchor } = await import("../../../ledger/anchors/rfc3161.ts");
      return authorityAnchor({ url, certificates: service.certificates.map(fromBase64), authorization });
    }
    case "sigstore": {
      const spki = anchoringView(gate.governance).anchorKeys.at(-1)?.body.key ?? "";
      const { sigstoreAnchor } = await import("../../../ledger/anchors/sigstore.ts");
      return sigstoreAnchor({ ...service, key: loadAnchorKey(folder, spki) });
    }
  }
}
