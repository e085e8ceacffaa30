import { LedgerError } from "../format/error.ts";
import type { Keys } from "../keys.ts";
import type { SecretsInUse } from "../log.ts";
import { LASTING, type Secret, secretFileName } from "../secret.ts";
import type { SecretFiles } from "../secret-files.ts";
import { createMac, type Mac, TableKeys } from "./table-keys.ts";

/**
 * The secrets that the tables are under, as far as this process knows. It learns of a rotation from the head, and never
 * goes back. Whoever reads rows takes `inUse` before the query, since a rotation may end while the answer is on its way.
 */
export class Secrets {
  readonly origin: string;
  /** For the hashes that idempotency keys are found by. It authenticates nothing. */
  readonly lastingHash: Mac;
  readonly #files: SecretFiles;
  readonly #tableKeys = new WeakMap<Secret, TableKeys>();
  #inUse: SecretsInUse | undefined;
  #current: TableKeys;

  constructor({ origin, secret, secrets }: Keys) {
    this.origin = origin;
    this.lastingHash = createMac(secret.lasting(LASTING.idempotency));
    this.#files = secrets;
    this.#current = this.#derive(secret);
  }

  /** Until a head has been read, it is that of a new log. */
  get inUse(): SecretsInUse {
    return this.#inUse ?? { inForce: this.#current.secret.number, oldest: this.#current.secret.number };
  }

  /** Undefined until a head has been read. */
  get known(): SecretsInUse | undefined {
    return this.#inUse;
  }

  /** What is written is written with these. */
  get current(): TableKeys {
    return this.#current;
  }

  /** For a row that names its secret. Undefined if that secret is retired, or is not in the key folder. */
  find(number: number, { oldest }: Pick<SecretsInUse, "oldest">): TableKeys | undefined {
    if (number < oldest) return undefined;
    if (number === this.#current.secret.number) return this.#current;
    const secret = this.#files.find(number);
    return secret && this.#derive(secret);
  }

  /** For a head, which cannot be checked without the secret that it names. */
  require(number: number): TableKeys {
    const { secret: current } = this.#current;
    if (number === current.number) return this.#current;
    const secret = number > current.number ? this.#files.findAfresh(number) : this.#files.find(number);
    if (secret) return this.#derive(secret);
    const remedy =
      number > current.number
        ? "The secret was rotated: copy that file from the instance that has it. No restart is needed."
        : "It is from before a rotation was finished, and needs that file from the backup of the keys.";
    const lacking = `The database needs ${secretFileName(number)}, which is not in ${this.#files.folder}.`;
    throw new LedgerError("wrong-keys", `${lacking} ${remedy}`);
  }

  /** Takes what an authentic head says, with the keys that it was checked with. */
  advance(to: SecretsInUse, keys: TableKeys): void {
    if (this.#inUse && !isLater(to, this.#inUse)) return;
    for (let number = to.oldest; number < to.inForce; number += 1) this.require(number);
    this.#inUse = to;
    this.#current = keys;
  }

  #derive(secret: Secret): TableKeys {
    const keys = this.#tableKeys.get(secret) ?? new TableKeys(secret);
    this.#tableKeys.set(secret, keys);
    return keys;
  }
}

export const isLater = (one: SecretsInUse, other: SecretsInUse): boolean =>
  one.inForce > other.inForce || (one.inForce === other.inForce && one.oldest > other.oldest);
