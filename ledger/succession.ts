import { createPrivateKey, randomBytes } from "node:crypto";
import type { Database } from "../db/database.ts";
import { query } from "../db/query.ts";
import { head } from "../db/schema/ledger.ts";
import { createNoteSigner, type Keys } from "./keys.ts";
import { ask } from "./store/store.ts";

// A log that lost signed events cannot go on under its name without a fork. Its successor takes over the surviving
// events, the tables and the key files, under the first log's origin with `/GENERATION-RANDOM` added.

const SUCCESSOR = /^(.+)\/([1-9]\d{0,8})-[0-9a-f]{16}$/;

/** All of a PKCS #8 Ed25519 key but its 32-byte seed (RFC 8410, section 10.3). */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export function parseLineage(origin: string): { readonly first: string; readonly generation: number } {
  const [, first = origin, generation = 1] = SUCCESSOR.exec(origin) ?? [];
  return { first, generation: Number(generation) };
}

export const isSameLine = (one: string, other: string): boolean =>
  parseLineage(one).first === parseLineage(other).first;

export const precedes = (one: string, other: string): boolean =>
  isSameLine(one, other) && parseLineage(one).generation < parseLineage(other).generation;

/** The random part keeps two recoveries of one backup, which know nothing of each other, from sharing a name. */
export function successorOrigin(origin: string): string {
  const { first, generation } = parseLineage(origin);
  return `${first}/${generation + 1}-${randomBytes(8).toString("hex")}`;
}

/** The purposes of the lasting keys that a successor signs with, one for each key file. Takes the keys as loaded. */
export function listSuccessorPurposes(keys: Keys, origin: string): string[] {
  if (origin === keys.origin) return [];
  // Ed25519 signs deterministically and this signature is never shown, so it stands for the private key.
  const standIns = keys.signers.map(({ sign }) => Buffer.from(sign(Buffer.from(`successor ${origin}`))));
  return standIns.map((standIn) => `successor key ${standIn.toString("hex")}`);
}

/** Takes the keys as loaded. Each key file gives a successor a key of its own, so no file has to be added or copied. */
export function keysUnder(keys: Keys, origin: string): Keys {
  if (origin === keys.origin) return keys;
  const signers = listSuccessorPurposes(keys, origin).map((purpose) => {
    const der = Buffer.concat([PKCS8_PREFIX, keys.secret.lasting(purpose)]);
    return createNoteSigner(origin, createPrivateKey({ key: der, format: "der", type: "pkcs8" }));
  });
  return { ...keys, origin, signers };
}

/** The keys under the name and the secret that the database gives. The head's MAC covers both, and is checked later. */
export async function keysUnderHead({ urgent }: Pick<Database, "urgent">, loaded: Keys): Promise<Keys> {
  const [named] = await ask(query(urgent).select({ origin: head.origin, secret: head.secret }).from(head));
  if (!named) return loaded;
  const keys = { ...loaded, secret: loaded.secrets.find(named.secret) ?? loaded.secret };
  return precedes(keys.origin, named.origin) ? keysUnder(keys, named.origin) : keys;
}
