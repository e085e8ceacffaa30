import type { Entry, Leaf } from "./format/leaf.ts";
import type { NoteSigner } from "./format/note.ts";
import type { Secret } from "./secret.ts";

/** A size and its root, in base64. */
export interface Head {
  readonly size: number;
  readonly root: string;
}

/** Secrets are numbered from 1. While `oldest` is below `inForce`, a rotation is under way. */
export interface SecretsInUse {
  /** All that is written is under this one. */
  readonly inForce: number;
  /** A row under an earlier one is refused. */
  readonly oldest: number;
}

/** What a writer chooses of an event. The log adds its place, its time and its link to the stream. */
export type Draft = Pick<Entry, "stream" | "type" | "actor" | "body">;

/** Where content lives: the index of any event of the write that stored it, and its commitment. */
export interface ContentRef {
  readonly at: number;
  readonly commitment: string;
}

/** Content as the vault keeps it. */
export interface HashedContent {
  readonly commitment: string;
  /** In base64url. */
  readonly salt: string;
  /** Its RFC 8785 form, and the length of that in UTF-8. */
  readonly json: string;
  readonly bytes: number;
}

/** One write's view of the head. Nothing done through it lasts unless `decide` returns and the batch commits. */
export interface Transaction {
  /** The time of every event of this write, as ISO 8601 in UTC with milliseconds. */
  readonly time: string;
  /** The index that the next appended event gets. */
  readonly next: number;
  /** Puts JSON content in the vault under a fresh salt (or the 32 bytes given) and returns its commitment. */
  commit(content: unknown, salt?: Uint8Array): string;
  /** Puts content in the vault that `hashContent` has prepared. */
  store(content: HashedContent): void;
  /** Keeps a permanent text in the clear, and returns its digest. */
  keep(text: string): string;
  /** Rewrites the vault without this content and its salts, in the same commit as the events. */
  erase(refs: readonly ContentRef[]): void;
  append(draft: Draft): Leaf;
}

/** Returned by `decide` to undo what it did and to be prepared and decided again in the next batch. */
export const AGAIN = Symbol("again");

export interface Write<Reply> {
  readonly idempotency?: Idempotency<Reply>;
  /** The unpinned streams that it appends to. One that is not named here may cost an undoing and a second attempt. */
  readonly streams?: readonly string[];
  /** About how much memory it holds while it waits, which counts toward the queue's bound. */
  readonly bytes?: number;
  /** How many events it will append, if that is many and known. */
  readonly events?: number;
  /** Senders share the queue and take turns. Only one sender's writes are sure to be taken in their order. */
  readonly sender?: string;
  /** For a write that left the queue after it lost the head: the writer goes on as after so many losses in a row. */
  readonly conflicts?: number;
  /** It is large, and may be held back and overtaken, so that other senders keep their share of the writer. */
  readonly isPatient?: boolean | undefined;
  /** When its request arrived, by `performance.now()`. The time since then counts as time that it was held back. */
  readonly arrivedAt?: number | undefined;
  /** It goes on with a request whose earlier parts are committed, and leaves others some time before it does. */
  readonly isSequel?: boolean | undefined;
  /** It appends nothing, so it needs a recent head and no place in a commit. */
  readonly readsOnly?: boolean | undefined;
  /** Changes the secrets in the commit of its events, and not at all if it appends none. */
  readonly secrets?: Partial<SecretsInUse>;
  /** Loads what `decide` needs. Runs before every attempt, while no commit is under way. It may read, but not `refresh`. */
  prepare?(): Promise<void> | undefined;
  /** Runs at the head, and again if the head has moved. If it throws, this write alone is undone and rejected. */
  decide(transaction: Transaction): Reply | typeof AGAIN;
}

/**
 * For a key that has a life, after which a repeat is refused. If the write's first event goes on with a pinned stream,
 * its request must be one that cannot be carried out once that stream has ended.
 */
export interface Expiry {
  /** When the key was made, in milliseconds, if the key itself says so. */
  readonly date: number | undefined;
}

export interface Idempotency<Reply> {
  /** Scoped by the caller to whoever sent it. Only a keyed hash of it is stored. */
  readonly key: string;
  /** The same key with another request is refused. Only a keyed hash of it is stored. */
  readonly request: string;
  /** Without it the key lasts as long as the log. */
  readonly expiry?: Expiry | undefined;
  /** Rebuilds the first reply from the first attempt's events. */
  repeat(leaves: readonly Leaf[]): Promise<Reply> | Reply;
}

/** Keeps the state that writes are decided against. It folds its own writes' events as it appends them. */
export interface Decider {
  /**
   * Committed events that another instance wrote, in order. The log's readers already see them.
   * If it throws, nothing is written until it has taken the same leaves again.
   */
  caughtUp(leaves: readonly Leaf[]): Promise<void>;
  /** A batch did not commit, or may not have: forget all that it folded. Committed events follow by `caughtUp`. */
  rolledBack(): Promise<void>;
  /** Called after the last write, while the log can still be read. */
  close?(): Promise<void> | undefined;
  /**
   * A pinned stream's newest leaf is known without asking the database, so its tail cannot be hidden.
   * It stays pinned until an event ends it, and nothing can be appended to it afterwards.
   */
  pins(stream: string): boolean;
  ends(entry: Entry): boolean;
}

/** Must say the same of a stream and an event for as long as the log lives. */
export type StreamRules = Pick<Decider, "pins" | "ends">;

/** Awaited between the short steps of a long read, with about how many more bytes the read is going to hold. */
export type Pace = (bytes: number) => Promise<void>;

/** Reads committed state. All that it returns is checked: leaves against the tree, content against commitments. */
export interface LogReader {
  readonly origin: string;
  /** The verifier key of the newest key that signs checkpoints. */
  readonly vkey: string;
  /** The newest commit that this instance knows of. */
  readonly head: Head;
  /** The secret in force, as far as this instance knows. */
  readonly secret: Secret;
  readonly secrets: SecretsInUse;
  /** Catches up with other instances. */
  refresh(): Promise<Head>;
  /** Leaves `from` up to but not including `to`, in pages. */
  read(from: number, to: number): AsyncIterable<readonly Leaf[]>;
  /** In the order asked for. An index past the head is an error. */
  leaves(indexes: readonly number[]): Promise<readonly Leaf[]>;
  /** A whole stream, in order. Empty if there is none. */
  stream(name: string, pace?: Pace): Promise<readonly Leaf[]>;
  /** A stream's newest leaves below the index `before`, oldest first. Only a pinned stream's end cannot be hidden. */
  streamTail(name: string, limit: number, before?: number): Promise<readonly Leaf[]>;
  /** An open pinned stream's leaves from the index `from` on, in pages. It reads none of the stream's other leaves. */
  streamFrom(name: string, from: number): AsyncIterable<readonly Leaf[]>;
  /** The pinned streams that no event has ended yet. */
  openStreams(): Iterable<{ readonly stream: string; readonly index: number; readonly time: string }>;
  /** By commitment. Erased content is absent. */
  content(refs: readonly ContentRef[], pace?: Pace): Promise<ReadonlyMap<string, Opening>>;
  /**
   * All content of the writes whose first event is from `from` up to but not including `to`, in pages. With `whole` it
   * also reads the events, and throws if a write's content was removed without an erasure.
   */
  scanContent(from: number, to: number, options?: { readonly whole: boolean }): AsyncIterable<readonly StoredContent[]>;
  text(digest: string): Promise<string>;
  /** The signed note for the head, synced to the key folder before it is returned. */
  checkpoint(): Promise<string>;
  /** Signs a note that is not a checkpoint, with the keys that sign checkpoints. */
  signNote(text: string): string;
  /** Changes the keys that sign from now on, oldest first. At the start it is the newest in the key folder. */
  signWith(signers: readonly NoteSigner[]): void;
  rootAt(size: number): Promise<string>;
  inclusionProof(index: number, size: number): Promise<readonly Uint8Array[]>;
  consistencyProof(from: number, to: number): Promise<readonly Uint8Array[]>;
  /** A C2SP tile or entry bundle by its path (`tile/0/x001/234.p/5`), or nothing if the log does not reach it. */
  tile(path: string): Promise<Uint8Array | undefined>;
  /** Calls back after each commit and each catching up. Returns the way to stop. */
  subscribe(listener: (leaves: readonly Leaf[]) => void): () => void;
}

export interface Opening {
  readonly content: unknown;
  /** In base64url. */
  readonly salt: string;
}

/** What is left of the content of one write, whose events are `count` from the index `at`. */
export interface StoredContent {
  readonly at: number;
  readonly count: number;
  readonly openings: ReadonlyMap<string, Opening>;
}

export interface Rewriting {
  /** Whether rows that fail their check are given up. They stay damaged for good. */
  readonly abandonsDamaged: boolean;
}

export interface RewriteStep {
  readonly what: "content" | "seals" | "idempotency keys" | "spent keys";
  /** How much of that is done, from 0 to 1. */
  readonly share: number;
  /** The events whose rows fail their check, and so were not rewritten. One may be named more than once. */
  readonly damaged: readonly number[];
}

export interface Log extends LogReader {
  /** Settles only once its batch is durable, or has failed. A write that appends nothing still checks the head. */
  write<Reply>(write: Write<Reply>): Promise<Reply>;
  /** Holds back this process's writes while another process writes, and then catches up with it. */
  standBack(turn: () => Promise<void>): Promise<void>;
  /** Brings all rows under the secret in force. It works only while it is asked for the next step. */
  rewrite(options: Rewriting): AsyncIterable<RewriteStep>;
  /** Deals with some of the idempotency keys whose life is over, and returns how many. */
  expireKeys(): Promise<number>;
  /** Finishes the waiting writes and refuses new ones. */
  close(): Promise<void>;
}
