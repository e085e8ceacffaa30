import { createHmac, hash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeSynced } from "../../../ledger/synced-file.ts";
import type { Services } from "../../core/index.ts";
import type { Reader } from "./reader.ts";

/** What reading the log's first `size` events gave, for all principals at once. */
export interface SealedCheck {
  readonly size: number;
  /** When the earliest of the checks that add up to this began. No event was read longer ago than that. */
  readonly since: string;
  /** By principal: the fingerprint of their injections. */
  readonly fingerprints: Map<string, bigint>;
}

/**
 * A set's fingerprint is the XOR of its events' keyed hashes, so the same step adds an event and takes it out. Without
 * the secret, nobody can make another set that has the same.
 */
export function createFingerprinter({ keys }: Services): (index: number) => bigint {
  const secret = Buffer.from(keys.secret.derive("list fingerprints")).toString("hex");
  return (index) => BigInt(`0x${hash("sha256", secret + index, "hex").slice(0, 32)}`);
}

const formatReach = ({ systems }: Reader) => JSON.stringify(systems === "all" ? systems : systems.toSorted());

/** One for each reach, in the data folder, where the database's owner cannot change it. */
const findFile = ({ folder }: Services, reader: Reader) =>
  join(folder, "checked-lists", hash("sha256", formatReach(reader), "hex").slice(0, 32));

/** It covers the root, so a seal does not outlast the events that it is about. */
const computeSeal = async ({ keys, log }: Services, reader: Reader, size: number, text: string) =>
  createHmac("sha256", keys.secret.derive("list checks"))
    .update(`${formatReach(reader)} ${size} ${await log.rootAt(size)}\n${text}`)
    .digest("hex");

/** Nothing if there is none, or if it was changed or is of another secret or history. */
export async function readSealedCheck(services: Services, reader: Reader): Promise<SealedCheck | undefined> {
  const file = await readFile(findFile(services, reader), "utf8").catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? "" : Promise.reject(error),
  );
  const [, digits = "", seal, text = ""] = /^(\d+) (\w+)\n(.*)$/.exec(file) ?? [];
  const size = Number(digits);
  if (!seal || size > services.log.head.size || seal !== (await computeSeal(services, reader, size, text)))
    return undefined;
  const { since, fingerprints } = JSON.parse(text) as { since: string; fingerprints: [string, string][] };
  return { size, since, fingerprints: new Map(fingerprints.map(([principal, digits]) => [principal, BigInt(digits)])) };
}

export async function sealCheck(services: Services, reader: Reader, { size, since, fingerprints }: SealedCheck) {
  const text = JSON.stringify({ since, fingerprints: Array.from(fingerprints, ([id, print]) => [id, String(print)]) });
  const file = findFile(services, reader);
  await mkdir(dirname(file), { recursive: true });
  await writeSynced(file, `${size} ${await computeSeal(services, reader, size, text)}\n${text}`);
}
