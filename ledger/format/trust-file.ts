import { utf8ToBytes } from "@noble/hashes/utils.js";
import { fromBase64, toBase64 } from "./base64.ts";
import { formatDuration, parseDuration } from "./duration.ts";
import { isLedgerError, LedgerError } from "./error.ts";
import { sameHash } from "./merkle.ts";
import type { Sha256 } from "./sha256.ts";
import type { LogKey, Quorum, Trust } from "./trust.ts";
import { ED25519, ED25519_COSIGNATURE, formatVkey, parseVkey, type VerifierKey } from "./vkey.ts";

// https://c2sp.org/tlog-policy, with five more kinds of line. A verifier key alone on a line stands for `log`.

export const MAX_TRUST_BYTES = 1024 * 1024;

/** Each key is compared with every other, and groups are followed by recursion. */
const MAX_KEYS_AND_GROUPS = 1000;

export function parseTrust(sha256: Sha256, text: string): Trust {
  const reader = new TrustReader(sha256);
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const [keyword = "", ...fields] = line.trim().split(/[ \t]+/);
    if (keyword === "" || keyword.startsWith("#")) continue;
    try {
      if (keyword.includes("+") && fields.length === 0) reader.read("log", [keyword]);
      else reader.read(keyword.toLowerCase(), fields);
    } catch (cause) {
      if (!isLedgerError(cause)) throw cause;
      throw new LedgerError("malformed", `Line ${at + 1} of the trust file: ${cause.message}`, { cause });
    }
  }
  return reader.finish();
}

export function formatTrust(trust: Trust): string {
  const lines = trust.logKeys.map(({ key, retiredAt }) =>
    retiredAt === undefined ? `log ${formatVkey(key)}` : `retired ${formatVkey(key)} ${retiredAt}`,
  );
  const names = new Map(trust.witnesses.map((key, at) => [formatVkey(key), `witness-${at + 1}`]));
  for (const [vkey, name] of names) lines.push(`witness ${name} ${vkey}`);
  const define = (quorum: Quorum): string | undefined => {
    if (!("members" in quorum)) return names.get(formatVkey(quorum));
    const members = quorum.members.map(define);
    const name = `group-${lines.filter((line) => line.startsWith("group ")).length + 1}`;
    lines.push(`group ${name} ${quorum.needed} ${members.join(" ")}`);
    return name;
  };
  const quorum = trust.quorum ? define(trust.quorum) : "none";
  lines.push(
    `quorum ${quorum}`,
    ...trust.authorities.map((certificate) => `authority ${toBase64(certificate)}`),
    ...trust.sigstoreRoots.map((root) => `sigstore ${toBase64(utf8ToBytes(root))}`),
    ...trust.anchorKeys.map((key) => `anchor-key ${key}`),
    ...(trust.withinSeconds === undefined ? [] : [`within ${formatDuration(trust.withinSeconds)}`]),
  );
  return `${lines.join("\n")}\n`;
}

function refuse(message: string): never {
  throw new LedgerError("malformed", message);
}

class TrustReader {
  readonly #sha256: Sha256;
  readonly #named = new Map<string, Quorum>();
  readonly #grouped = new Set<string>();
  readonly #logKeys: LogKey[] = [];
  readonly #witnesses: VerifierKey[] = [];
  readonly #authorities: Uint8Array[] = [];
  readonly #sigstoreRoots: string[] = [];
  readonly #anchorKeys: string[] = [];
  #quorum: Quorum | "none" | undefined;
  #withinSeconds: number | undefined;

  constructor(sha256: Sha256) {
    this.#sha256 = sha256;
  }

  read(keyword: string, fields: readonly string[]): void {
    const field = (at: number) => fields[at] ?? refuse(`"${keyword}" needs more after it.`);
    if (this.#logKeys.length + this.#named.size > MAX_KEYS_AND_GROUPS) {
      refuse(`A trust file has at most ${MAX_KEYS_AND_GROUPS} keys and groups.`);
    }
    switch (keyword) {
      case "log":
        this.#logKeys.push({ key: this.#newKey(field(0), ED25519) });
        break;
      case "retired":
        if (!/^\d{1,15}$/.test(field(1))) refuse("A retired key is followed by the size at which it was retired.");
        this.#logKeys.push({ key: this.#newKey(field(0), ED25519), retiredAt: Number(field(1)) });
        break;
      case "witness": {
        const key = this.#newKey(field(1), ED25519_COSIGNATURE);
        this.#define(field(0), key);
        this.#witnesses.push(key);
        break;
      }
      case "group":
        this.#define(field(0), this.#group(field(1), fields.slice(2)));
        break;
      case "quorum":
        if (this.#quorum !== undefined) refuse("There is one quorum line.");
        this.#quorum = field(0) === "none" ? "none" : this.#lookUp(field(0));
        break;
      case "authority":
        this.#authorities.push(fromBase64(field(0)));
        break;
      case "sigstore":
        this.#sigstoreRoots.push(new TextDecoder().decode(fromBase64(field(0))));
        break;
      case "anchor-key":
        this.#anchorKeys.push(toBase64(fromBase64(field(0))));
        break;
      case "within":
        this.#withinSeconds = parseDuration(fields.join(" "));
        break;
      default:
        refuse("A line starts with log, retired, witness, group, quorum, authority, sigstore, anchor-key or within.");
    }
  }

  finish(): Trust {
    if (this.#logKeys.length === 0) refuse("The trust file names no log key.");
    if (this.#witnesses.length > 0 && this.#quorum === undefined) {
      refuse("The trust file names witnesses, and has no quorum line to say which of them must cosign.");
    }
    return {
      logKeys: this.#logKeys,
      witnesses: this.#witnesses,
      quorum: this.#quorum === "none" ? undefined : this.#quorum,
      authorities: this.#authorities,
      sigstoreRoots: this.#sigstoreRoots,
      anchorKeys: this.#anchorKeys,
      withinSeconds: this.#withinSeconds,
    };
  }

  /** A cosignature does not sign its name, so one key under two names would count twice. */
  #newKey(vkey: string, type: number): VerifierKey {
    const key = parseVkey(this.#sha256, vkey);
    if (key.type !== type) refuse(`${key.name} is not the key of a ${type === ED25519 ? "log" : "witness"}.`);
    const known = [...this.#witnesses, ...this.#logKeys.map((log) => log.key)];
    if (known.some(({ publicKey }) => sameHash(publicKey, key.publicKey))) refuse("This key is already listed.");
    return key;
  }

  #group(threshold: string, names: readonly string[]): Quorum {
    const needed = threshold === "all" ? names.length : threshold === "any" ? 1 : Number(threshold);
    if (!Number.isInteger(needed) || needed < 1 || needed > names.length) {
      refuse("A group needs all, any, or from 1 to the number of its members.");
    }
    const members = names.map((name) => {
      if (this.#grouped.has(name)) refuse(`${name} is already a member of a group.`);
      this.#grouped.add(name);
      return this.#lookUp(name);
    });
    return { needed, members };
  }

  #define(name: string, quorum: Quorum): void {
    if (name === "none" || this.#named.has(name)) refuse(`The name ${name} is taken.`);
    this.#named.set(name, quorum);
  }

  #lookUp(name: string): Quorum {
    return this.#named.get(name) ?? refuse(`${name} is not a witness or a group of an earlier line.`);
  }
}
