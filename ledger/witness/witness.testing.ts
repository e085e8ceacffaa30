import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatVkey, parseVkey } from "../format/vkey.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { WitnessFolder } from "./folder.ts";
import { serveWitness } from "./serve.ts";

/** A witness on loopback that follows the log of `logVkey`. */
export async function startWitness(logVkey: string, name = "auditor.example/witness") {
  const path = mkdtempSync(join(tmpdir(), "flowledger-witness-"));
  const folder = await WitnessFolder.open(path, name);
  await folder.follow(parseVkey(nodeSha256, logVkey));
  const server = await serveWitness(folder, { host: "127.0.0.1", port: 0 });
  return {
    path,
    folder,
    key: folder.signer.key,
    vkey: formatVkey(folder.signer.key),
    url: `http://127.0.0.1:${server.port}`,
    async close() {
      await server.close();
      rmSync(path, { recursive: true });
    },
  };
}
