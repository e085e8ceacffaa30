import { execFile, execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { listen } from "./loopback.testing.ts";

const P256 = "ec -pkeyopt ec_paramgen_curve:P-256";

/** A real RFC 3161 authority: `openssl ts` behind loopback HTTP. */
export async function startAuthority({ key = P256, digest = "sha256" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "flowledger-tsa-"));
  const openssl = (command: string) => execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "pipe" });
  const config = {
    "tsa.cnf": `[tsa]\ndefault_tsa=t\n[t]\nserial=serial\nsigner_cert=tsa.pem\nsigner_key=tsa.key\nsigner_digest=${digest}
default_policy=1.2.3.4\ndigests=sha256\ness_cert_id_alg=sha256\n`,
    "tsa.ext":
      "basicConstraints=critical,CA:FALSE\nkeyUsage=critical,digitalSignature\nextendedKeyUsage=critical,timeStamping\n",
    serial: "01\n",
  };
  for (const [name, text] of Object.entries(config)) writeFileSync(join(folder, name), text);
  openssl(
    `req -x509 -newkey ${key} -nodes -keyout root.key -out root.pem -subj /CN=test-root -addext keyUsage=critical,keyCertSign`,
  );
  openssl(`req -newkey ${key} -nodes -keyout tsa.key -out tsa.csr -subj /CN=test-tsa`);
  openssl("x509 -req -in tsa.csr -CA root.pem -CAkey root.key -extfile tsa.ext -out tsa.pem");
  const der = (name: string) => new X509Certificate(readFileSync(join(folder, name))).raw;

  let queue: Promise<unknown> = Promise.resolve();
  const reply = (query: Uint8Array): Promise<Buffer> => {
    const replied = queue.then(async () => {
      writeFileSync(join(folder, "query.tsq"), query);
      const command = "ts -reply -config tsa.cnf -queryfile query.tsq".split(" ");
      return (await promisify(execFile)("openssl", command, { cwd: folder, encoding: "buffer" })).stdout;
    });
    queue = replied.catch(() => undefined);
    return replied;
  };
  const state = { down: false };
  const server = await listen(async ({ body }) => (state.down ? { status: 503 } : { body: await reply(body) }));
  return {
    url: server.url,
    requests: server.requests,
    state,
    folder,
    openssl,
    reply,
    rootFile: join(folder, "root.pem"),
    root: der("root.pem"),
    certificate: der("tsa.pem"),
    async close() {
      await server.close();
      await queue;
      rmSync(folder, { recursive: true });
    },
  };
}
