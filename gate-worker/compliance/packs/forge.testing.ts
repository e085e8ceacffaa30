import { hash } from "node:crypto";
import { canonicalJson } from "../../../ledger/format/canonical-json.ts";
import { formatCheckpoint } from "../../../ledger/format/checkpoint.ts";
import { leafHash, merkleRoot } from "../../../ledger/format/merkle.ts";
import { parseNote, signNote } from "../../../ledger/format/note.ts";
import { nodeSha256 } from "../../../ledger/node-sha256.ts";

export const EVENTS = "events/000000000000.jsonl";

export const manifestOf = (files) => JSON.parse(parseNote(String(files.manifest)).text);

export const eventsOf = (files) =>
  String(files[EVENTS])
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** What the holder of the log's key can do to a pack: change any file, and sign a manifest that agrees. */
export function resigned(files, signer, changes = {}, manifestChanges = {}) {
  const { manifest: _, ...others } = { ...files, ...changes };
  const kept = Object.entries(others).flatMap(([path, bytes]) =>
    bytes === undefined ? [] : [[path, Buffer.from(bytes)]],
  );
  const listed = kept.map(([path, bytes]) => ({ path, bytes: bytes.length, sha256: hash("sha256", bytes) }));
  const manifest = { ...manifestOf(files), ...manifestChanges, files: listed };
  return { ...Object.fromEntries(kept), manifest: Buffer.from(signNote(`${JSON.stringify(manifest)}\n`, [signer])) };
}

/** A pack of a whole log, with its events edited in place, and its chains, tree and signatures made to fit. */
export function retold(files, signer, edit: (events) => unknown) {
  const events = eventsOf(files);
  edit(events);
  const heads = new Map();
  const leaves = events.map((event) => {
    const leaf = canonicalJson({ ...event, prev: heads.get(event.stream) ?? null });
    heads.set(event.stream, Buffer.from(leafHash(nodeSha256, leaf)).toString("hex"));
    return leaf;
  });
  const hashes = leaves.map((leaf) => leafHash(nodeSha256, leaf));
  const { origin, scope } = manifestOf(files);
  const size = leaves.length;
  const checkpoint = signNote(formatCheckpoint({ origin, size, root: merkleRoot(nodeSha256, hashes) }), [signer]);
  const changes = { [EVENTS]: `${leaves.join("\n")}\n`, checkpoint, "tree.txt": "", "content.jsonl": undefined };
  return resigned(files, signer, changes, { size, scope: { ...scope, end: size } });
}
