import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { fuzz, mangled, mangledBytes, mangledJson } from "../../../e2e/fuzz.testing.ts";
import { readZip } from "../../../evidence/archive/read-zip.ts";
import { unzip } from "../../../evidence/archive/zip.testing.ts";
import { NODE } from "../../../evidence/verify/node-platform.ts";
import { verifyPack } from "../../../evidence/verify/verify-pack.ts";
import { signNote } from "../../../ledger/format/note.ts";
import { testDeployment } from "../../core/services.testing.ts";
import { eventsOf, manifestOf, resigned, retold } from "./forge.testing.ts";
import { exportZip, payables, verifyFiles } from "./story.testing.ts";

/** A pack is a hundred times the work of a line of text. */
const SHARE = 0.1;

let signer;
let zip;
let files;

beforeAll(async () => {
  const deployment = await testDeployment();
  [signer] = deployment.services.keys.signers;
  await (await payables(deployment)).payApproved();
  zip = await exportZip(deployment.services, { content: true });
  files = await unzip(zip);
  await deployment.destroy();
});

/** The verifier answers whatever is wrong with a verdict, so here even a refusal would be a crash. */
const answered = (verifying) =>
  verifying.catch((cause) => {
    throw new Error("The verifier gave no verdict.", { cause });
  });

test("a damaged zip gets a verdict, and verifies only with every file as it was", () =>
  fuzz(
    mangledBytes(zip),
    async (bytes) => {
      const { ok } = await answered(verifyPack(() => readZip(new Blob([bytes])), { platform: NODE }));
      if (ok) expect(await unzip(bytes)).toEqual(files);
    },
    SHARE * 3,
  ));

test("any text in any file, under a manifest that the log's key signed, gets a verdict", () => {
  const others = Object.keys(files).filter((path) => path !== "manifest" && files[path].length > 0);
  const inFile = (path) =>
    mangled(String(files[path])).map(({ input, shown }) => ({ input: { [path]: input }, shown: `${path}: ${shown}` }));
  return fuzz(
    fc.oneof(...others.map(inFile)),
    (change) => answered(verifyFiles(resigned(files, signer, change))),
    SHARE * 2,
  );
});

test("so does any manifest that it signed", () =>
  fuzz(
    mangledJson(manifestOf(files)),
    (text) => answered(verifyFiles({ ...files, manifest: Buffer.from(signNote(`${text}\n`, [signer])) })),
    SHARE * 2,
  ));

test("so does any event in a tree that it signed", () => {
  const bodyOf = (at) =>
    mangledJson(eventsOf(files)[at].body).map(({ input, shown }) => ({ input: [at, input], shown: `${at}: ${shown}` }));
  const withBody = ([at, text]) =>
    retold(files, signer, (events) => {
      // Half of a surrogate pair has no canonical form, so no leaf can hold one.
      events[at].body = JSON.parse(text.replace(/\\ud[89a-f]\w\w/g, "") || "null");
    });
  const bodies = fc.oneof(...eventsOf(files).map((_, at) => bodyOf(at)));
  return fuzz(bodies, (edit) => answered(verifyFiles(withBody(edit))), SHARE * 2);
});
