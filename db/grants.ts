import type { Sql, TransactionSql } from "postgres";
import { DatabaseError } from "./error.ts";
import { listPartitions } from "./partitions.ts";

// Raw SQL throughout: Drizzle has no words for grants or for the catalog.

const APPEND = ["select", "insert"];
const REWRITE = [...APPEND, "update"];
/** For the tables that are no part of the log: projections, logins, deliveries. */
const EVERYTHING = [...REWRITE, "delete", "truncate"];

const LIMITED: Readonly<Record<string, readonly string[]>> = {
  migrations: ["select"],
  partition_pins: ["select"],
  events: APPEND,
  stream_marks: APPEND,
  tree_nodes: APPEND,
  // A rotation of the secret rewrites these three.
  idempotency_keys: [...REWRITE, "delete"],
  spent_keys: REWRITE,
  seals: REWRITE,
  head: REWRITE,
  stream_snapshot: REWRITE,
  texts: REWRITE,
  // An erasure rewrites a row, and never removes it.
  vault: REWRITE,
};

type Right = { readonly role: string; readonly name: string; readonly privilege: string };

const rightsOn = (table: string) => LIMITED[table] ?? EVERYTHING;

/** Without partitions, which are reached through their tables. */
export async function tableNames(sql: Sql | TransactionSql): Promise<string[]> {
  const rows = await sql<{ name: string }[]>`
    select relname as name from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = current_schema() and relkind in ('r', 'p') and not relispartition order by relname`;
  return rows.map(({ name }) => name);
}

/** Gives a role all that a server needs of the tables, and takes away whatever else it had of them. */
export async function grantServerRights(sql: Sql, role: string): Promise<void> {
  const [found] = await sql<{ owns: boolean; schema: string }[]>`
    select pg_has_role(pg_roles.oid, relowner, 'member') as owns, current_schema() as schema
    from pg_roles, pg_class where rolname = ${role} and pg_class.oid = 'events'::regclass`;
  if (!found) throw new DatabaseError("denied", `There is no role "${role}". Create it first.`);
  if (found.owns) {
    throw new DatabaseError(
      "denied",
      `"${role}" is a superuser or can act as the tables' owner, so no grant limits it.`,
    );
  }
  await requireOwner(sql);
  await sql.begin(async (transaction) => {
    await transaction`grant usage on schema ${transaction(found.schema)} to ${transaction(role)}`;
    // A restore without privileges leaves it open to all.
    await transaction`revoke all on function keep_partitions from public`;
    await transaction`grant execute on function keep_partitions to ${transaction(role)}`;
    const grant = async (table: string, rights: readonly string[]) => {
      await transaction`revoke all on ${transaction(table)} from ${transaction(role)}`;
      await transaction`grant ${transaction.unsafe(rights.join(", "))} on ${transaction(table)} to ${transaction(role)}`;
    };
    for (const table of await tableNames(transaction)) {
      await grant(table, rightsOn(table));
      // Only `pg_dump` reads a partition by its own name.
      for (const partition of await listPartitions(transaction, table)) await grant(partition, ["select"]);
    }
  });
}

/** Postgres answers anyone else's grant with a mere warning. */
async function requireOwner(sql: Sql): Promise<void> {
  const owned = await sql`select from pg_class where oid = 'events'::regclass and pg_has_role(relowner, 'usage')`;
  if (owned.length === 0) throw new DatabaseError("denied", "Only the role that owns the tables can grant on them.");
}

/**
 * A role that may append events is a server's. If it lacks another right, as after an upgrade that added a table, it is
 * told at once and not in the middle of some later job. A role that only reads is let be.
 */
export async function requireServerRights(sql: Sql): Promise<void> {
  const lacking = await sql<Right[]>`
    select current_user as role, relname as name, privilege
    from pg_class, unnest(${EVERYTHING}::text[]) privilege
    where relkind in ('r', 'p') and not relispartition
      and relnamespace = (select relnamespace from pg_class where oid = 'events'::regclass)
      and relowner = (select relowner from pg_class where oid = 'events'::regclass)
      and has_table_privilege('events', 'insert') and not has_table_privilege(pg_class.oid, privilege)
    order by relname`;
  const [unexecutable] = await sql<Right[]>`
    select current_user as role, 'keep_partitions' as name, 'execute' as privilege
    where has_table_privilege('events', 'insert') and not has_function_privilege('keep_partitions(bigint)', 'execute')`;
  const first = lacking.find(({ name, privilege }) => rightsOn(name).includes(privilege)) ?? unexecutable;
  if (!first) return;
  throw new DatabaseError(
    "denied",
    `The role ${first.role} lacks ${first.privilege} on ${first.name}. As the owner, run: flowledger migrate --grant ${first.role}`,
  );
}
