import type { PgDatabase, PgTable } from "drizzle-orm/pg-core";
import type { PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import type { Event } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Family, Run } from "../../../flow/run/state.ts";
import type { TrustInjection } from "../../../flow/trust-injections.ts";
import type { Opening } from "../../../ledger/log.ts";
import type { Services } from "../../core/index.ts";

/** A well-formed event that the worker has checked and folded, with what the fold knows of it. */
export interface Seen {
  readonly event: Event;
  /** The event's, in milliseconds. */
  readonly time: number;
  /** The systems that it concerns. None, for an event of the whole deployment. */
  readonly systems: readonly string[];
  readonly family: Family | undefined;
  readonly run: Run | undefined;
  readonly injection: TrustInjection | undefined;
  /** By commitment: its content, as far as that is neither erased nor altered. Empty for an event outside runs. */
  readonly openings: ReadonlyMap<string, Opening>;
}

/** The events from `first` up to but not including `until`. Families and governance stand as after the last of them. */
export interface Batch {
  readonly first: number;
  readonly until: number;
  readonly seen: readonly Seen[];
  readonly governance: Governance;
  /** The commit of the batch before, which may be under way. Await it before reading a projection's own table. */
  readonly earlier: Promise<unknown>;
}

/** Tables that follow from the log alone. They hold no content in the clear, and grant nothing. */
export interface Projection {
  readonly tables: readonly PgTable[];
  /** Raise it when what is written changes: all projections are then rebuilt. */
  readonly version: number;
  /**
   * Reads what it needs, and returns the write, which commits together with the worker's position.
   * The write may use only the transaction that it is given.
   */
  prepare(batch: Batch, services: Services): Promise<Write> | Write;
}

/** An event and, by commitment, the content of its write. */
export type Opened = Pick<Seen, "event" | "openings">;

/** A projection of all content. It takes a batch page by page, so that no page's content is kept until the batch ends. */
export interface PagedProjection extends Omit<Projection, "prepare"> {
  begin(services: Services): PagedBatch;
}

export interface PagedBatch {
  take(page: readonly Opened[], governance: Governance): Promise<void>;
  finish(governance: Governance): Promise<Write>;
}

/** The database, or a transaction on it. */
export type Queries = PgDatabase<PostgresJsQueryResultHKT>;

export type Write = (transaction: Queries) => PromiseLike<unknown> | undefined;
