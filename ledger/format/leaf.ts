export const FORMAT_VERSION = 1;

/** An entry bundle gives each entry a 16-bit length (C2SP tlog-tiles). */
export const MAX_LEAF_BYTES = 65_535;

/** One event. Its leaf is its RFC 8785 form. */
export interface Entry {
  readonly v: typeof FORMAT_VERSION;
  readonly type: string;
  readonly body: unknown;
  readonly index: number;
  /** ISO 8601 in UTC with milliseconds. Never decreases. */
  readonly time: string;
  readonly stream: string;
  /** Counts from 0 in the stream. */
  readonly seq: number;
  /** The leaf hash of the stream's previous event, in lowercase hex. */
  readonly prev: string | null;
  readonly actor: string;
}

export interface Leaf {
  readonly entry: Entry;
  /** The leaf itself. */
  readonly text: string;
  /** RFC 6962 leaf hash, in lowercase hex. */
  readonly hash: string;
}
