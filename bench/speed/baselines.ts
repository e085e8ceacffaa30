import { hash, randomBytes } from "node:crypto";
import type { Sql } from "postgres";
import { rateOf } from "../turns.ts";

/** It is no faster with more, and slower with many. */
export const CHAIN_CLIENTS = 4;

/** The usual audit table: lock, read the last hash, insert, commit. Gives a function that measures links a second. */
export async function hashChain(sql: Sql, event: string): Promise<(links: number) => Promise<number>> {
  await sql`create table chain (index bigserial primary key, hash text not null, event text not null)`;
  const link = () =>
    sql.begin(async (transaction) => {
      await transaction`select pg_advisory_xact_lock(1)`;
      const [last] = await transaction<{ hash: string }[]>`select hash from chain order by index desc limit 1`;
      await transaction`insert into chain (hash, event) values (${hash("sha256", `${last?.hash}${event}`)}, ${event})`;
    });
  return (links) => rateOf(Array.from({ length: CHAIN_CLIENTS }), { rounds: Math.ceil(links / CHAIN_CLIENTS) }, link);
}

/**
 * Inserts rows like the ledger's newest into a table with the same indexes, each statement a commit, and nothing else:
 * no hashing, vault or tree. Gives a function that measures rows a second.
 */
export async function plainInserts(sql: Sql, perStatement: number): Promise<(statements: number) => Promise<number>> {
  // A partition, since the unique index on stream and seq is not on the parent.
  await sql`create table plain (like events_0 including all)`;
  const rows = await sql<{ stream: string; leaf: string }[]>`
    select stream, leaf from events order by index desc limit ${perStatement}`;
  const [streams, leaves] = [rows.map((row) => row.stream), rows.map((row) => row.leaf)];
  const [hashes, seals] = [32, 8].map((bytes) => rows.map(() => randomBytes(bytes))) as [Buffer[], Buffer[]];
  let next = 0;
  const insert = () => {
    const indexes = rows.map(() => next++);
    return sql`
      insert into plain (index, seq, stream, hash, seal, leaf) select * from unnest(
        ${indexes}::bigint[], ${indexes}::bigint[], ${streams}::text[],
        ${hashes}::bytea[], ${seals}::bytea[], ${leaves}::text[]
      )`;
  };
  return (statements) => rateOf([sql], { rounds: statements, things: rows.length }, insert);
}

/** The newest leaf, so that a baseline stores as many bytes as the ledger does. */
export async function newestLeaf(sql: Sql, type: string): Promise<string> {
  const [row] = await sql<[{ leaf: string }]>`
    select leaf from events where leaf like ${`%"type":"${type}"%`} order by index desc limit 1`;
  return row.leaf;
}
