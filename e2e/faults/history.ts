/** An event that a reply promised. Some replies name no index, and a reporter does not know its stream's name. */
export interface Promised {
  readonly type: string;
  readonly index?: number;
  readonly stream?: string;
  /** What a reported event holds. */
  readonly content?: unknown;
  /** The caller was told to go ahead with the call. */
  readonly proceed?: boolean;
  /** The request whose approval the call used. */
  readonly resumes?: number;
}

/** A write that was answered with success. Each repeat of it is another, with the same key. */
export interface Acknowledgement {
  readonly key: string;
  readonly reply: string;
  /** The reply said that it was no repeat. */
  readonly isFirst: boolean;
  readonly promised: readonly Promised[];
}

/** What the clients were told and shown in one round, and the log's new events as the database has them after it. */
export interface History {
  readonly acknowledgements: readonly Acknowledgement[];
  readonly checkpoints: readonly string[];
  readonly leaves: readonly string[];
  /** Of the reported events, by index. */
  readonly contents: ReadonlyMap<number, unknown>;
  /** How many events the database holds in all. */
  readonly size: number;
  /** At one size: what the product's worker stored, and what a replay that no fault has touched finds. */
  readonly replays: readonly { readonly stateDigest: string; readonly divergences: number }[];
}
