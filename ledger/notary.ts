import { diverged, type Follower, restored } from "./follower.ts";
import { fromBase64 } from "./format/base64.ts";
import { formatCheckpoint } from "./format/checkpoint.ts";
import { LedgerError } from "./format/error.ts";
import { type NoteSigner, parseNote, signNote } from "./format/note.ts";
import { formatVkey } from "./format/vkey.ts";
import type { Keys } from "./keys.ts";
import { checkpointsIn, rememberedMirror } from "./mirror/place.ts";
import { Mutex } from "./mutex.ts";
import { readSavedCheckpoint, type SavedCheckpoint, saveCheckpoint } from "./saved-checkpoint.ts";
import { describeEarlierSecret, readSavedSecret, saveSecret } from "./saved-secret.ts";
import { tampered } from "./store/store.ts";
import { isSameLine, precedes } from "./succession.ts";

/** How long the newest events can be removed unnoticed, if the process is also killed. */
const SAVE_DELAY_MS = 100;

/** Signs for the log, and never two checkpoints that are not consistent. */
export class Notary {
  readonly origin: string;
  readonly #follower: Follower;
  readonly #folder: string;
  readonly #mutex = new Mutex();
  #signers: readonly NoteSigner[];
  #savedSize = 0;
  #timer: NodeJS.Timeout | undefined;
  /** Set while the log is known not to extend the saved checkpoint. */
  refusal: LedgerError | undefined;

  constructor(follower: Follower, keys: Keys, folder: string) {
    this.origin = keys.origin;
    this.#follower = follower;
    this.#folder = folder;
    this.#signers = keys.signers.slice(-1);
  }

  get vkey(): string {
    return formatVkey((this.#signers.at(-1) as NoteSigner).key);
  }

  signWith(signers: readonly NoteSigner[]): void {
    if (signers.length === 0) throw new RangeError("A log needs a key to sign with.");
    this.#signers = [...signers];
  }

  signNote(text: string): string {
    const note = signNote(text, this.#signers);
    if (parseNote(note).text !== text || /^.*\n\d+\n/.test(text)) {
      throw new LedgerError("malformed", "A note's text ends in a line feed, and does not look like a checkpoint.");
    }
    return note;
  }

  /** Reads the file every time, because another instance may share the folder. */
  async checkSaved(): Promise<SavedCheckpoint | undefined> {
    const saved = await readSavedCheckpoint(this.#folder, this.origin);
    this.refusal = saved && (await this.#refusalBy(saved));
    if (this.refusal !== undefined) throw this.refusal;
    return saved;
  }

  /** Before the first signature. A data folder that was restored with its database knows less than the mirror. */
  async checkKnown(): Promise<void> {
    await this.checkSaved();
    const mirror = rememberedMirror(this.#folder);
    // A mirror that cannot be read is reported by whoever writes it, and does not keep the gate shut.
    for (const mirrored of mirror ? await checkpointsIn(mirror).catch(() => []) : []) {
      const binds = isSameLine(mirrored.origin, this.origin) && !precedes(mirrored.origin, this.origin);
      const refusal = binds && (await this.#refusalBy(mirrored));
      if (refusal) throw refusal;
    }
    await this.#checkSecret();
  }

  /** Returns the saved number. Check the checkpoints first, since they tell a restore for what it is. */
  async #checkSecret(): Promise<number> {
    const { secrets } = this.#follower.store;
    const saved = await readSavedSecret(this.#folder);
    if (saved > secrets.inUse.inForce) await this.#follower.refresh();
    if (saved > secrets.inUse.inForce) throw tampered(undefined, describeEarlierSecret(saved));
    return saved;
  }

  async #keepSecret(): Promise<void> {
    const saved = await this.#checkSecret();
    const { inForce } = this.#follower.store.secrets.inUse;
    if (inForce > saved) await saveSecret(this.#folder, inForce);
  }

  async #refusalBy(signed: SavedCheckpoint): Promise<LedgerError | undefined> {
    const { tree } = this.#follower;
    if (signed.origin !== this.origin) {
      return restored(`The database holds the log ${this.origin}, which has gone on as ${signed.origin}.`);
    }
    if (signed.size > tree.head.size) await this.#follower.refresh();
    const holds = signed.size <= tree.head.size && (await tree.rootAt(signed.size)) === signed.root;
    return holds ? undefined : diverged(tree.head, signed);
  }

  /** Signs the newest commit that this instance knows of. */
  checkpoint(): Promise<string> {
    return this.#mutex.run(async () => {
      const saved = await this.checkSaved();
      await this.#keepSecret();
      const { size, root } = this.#follower.tree.head;
      const note = signNote(formatCheckpoint({ origin: this.origin, size, root: fromBase64(root) }), this.#signers);
      if (note !== saved?.note) await saveCheckpoint(this.#folder, note);
      this.#savedSize = size;
      return note;
    });
  }

  checkpointSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.checkpoint().catch((error) => process.emitWarning(`The checkpoint was not saved. ${error.message}`));
    }, SAVE_DELAY_MS);
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#savedSize < this.#follower.tree.head.size) await this.checkpoint();
  }
}
