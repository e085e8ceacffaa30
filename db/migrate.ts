import { hash } from "node:crypto";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import type { Sql, TransactionSql } from "postgres";
import type { Connections } from "./database.ts";
import { DatabaseError, isDatabaseError } from "./error.ts";

// Raw SQL throughout: it runs before the schema that Drizzle describes is there.

/** Any number would do, so long as every instance uses the same. */
export const MIGRATION_LOCK = 0x666c6f77;

/** Postgres's codes for a missing right, for no schema that the role may use, and for a standby. */
const NOT_ALLOWED = new Set(["42501", "3F000", "25006"]);

/** A log of at most this many events is migrated without a word. */
const EVENTS_PER_STEP = 2 ** 16;

/** A statement with such a line says so when it starts. */
const DOING = /^-- Progress: (.+)$/m;
/** Such a statement is run once for each range of events, from `$1` up to but not including `$2`. */
const IN_STEPS = /^-- In steps\.$/m;

/** `done` and `total` count events. A statement that cannot be split has neither. */
export type MigrationProgress = (what: string, done?: number, total?: number) => void;

export interface Migration {
  readonly statements: readonly string[];
  /** Stored in the database, so a migration that has been released can never be edited. */
  readonly hash: string;
}

/** Found from the package's root, because this code also runs compiled, from another depth. */
export function readMigrations(): Migration[] {
  const root = dirname(createRequire(import.meta.url).resolve("flowledger/package.json"));
  return readMigrationFiles({ migrationsFolder: join(root, "db", "migrations") }).map(({ sql }) => {
    // Git may check a file out with Windows line ends, and it is still the same migration.
    const statements = sql.map((statement) => statement.replaceAll("\r\n", "\n"));
    return { statements, hash: hash("sha256", statements.join("--> statement-breakpoint")) };
  });
}

/** Applies the missing migrations on a connection that has no time limit, and returns their number. */
export async function upgrade({ sql, patient }: Connections, onProgress?: MigrationProgress): Promise<number> {
  const migrations = readMigrations();
  return (await countMissingMigrations(sql, migrations)) === 0 ? 0 : migrate(patient, migrations, onProgress);
}

/**
 * Applies the missing migrations, all or none, and returns their number. Drizzle's own migrator takes no lock, so two
 * instances that start together would collide. When nothing is missing, this needs no right but to read.
 */
export async function migrate(
  sql: Sql,
  migrations = readMigrations(),
  onProgress?: MigrationProgress,
): Promise<number> {
  const found = migrations.length - (await countMissingMigrations(sql, migrations));
  if (found === migrations.length) return 0;
  try {
    return await sql.begin((transaction) => applyMissing(transaction, migrations, onProgress));
  } catch (cause) {
    if (isNotAllowed(cause)) throw await behind(sql, found, migrations.length, cause);
    if (isDatabaseError(cause)) throw cause;
    const message = `The migration failed: ${(cause as Error).message}. It is never left half done, so it is safe to run again.`;
    throw new DatabaseError("interrupted", message, { cause });
  }
}

/** Only reads. */
export async function countMissingMigrations(sql: Sql, migrations = readMigrations()): Promise<number> {
  const found = await countApplied(sql, migrations).catch(async (cause) => {
    throw isNotAllowed(cause) ? await notGranted(sql, cause) : cause;
  });
  return migrations.length - found;
}

async function applyMissing(
  transaction: TransactionSql,
  migrations: readonly Migration[],
  onProgress: MigrationProgress | undefined,
): Promise<number> {
  // A limit that suits the role's queries would stop a large log's migration every time.
  await transaction`set local statement_timeout = 0`;
  await transaction`select pg_advisory_xact_lock(${MIGRATION_LOCK})`;
  await transaction`create table if not exists migrations (position integer primary key, hash text not null)`;
  const applied = await countApplied(transaction, migrations);
  const size = applied === 0 ? 0 : await countEvents(transaction);
  for (const [position, migration] of migrations.entries()) {
    if (position < applied) continue;
    const name = `Migration ${position + 1} of ${migrations.length}`;
    const tell = size > EVENTS_PER_STEP ? onProgress : undefined;
    tell?.(name);
    for (const statement of migration.statements) {
      const doing = DOING.exec(statement)?.[1];
      const what = `${name}: ${doing}`;
      if (IN_STEPS.test(statement)) {
        await runInSteps(transaction, statement, (until) => tell?.(what, Math.min(until, size), size));
      } else {
        if (doing) tell?.(what);
        await transaction.unsafe(statement);
      }
    }
    await transaction`insert into migrations values (${position}, ${migration.hash})`;
  }
  return migrations.length - applied;
}

async function countEvents(transaction: TransactionSql): Promise<number> {
  const [{ size }] = await transaction<[{ size: number }]>`
    select coalesce(max(index)::float8 + 1, 0) as size from events`;
  return size;
}

/** Each step starts at a row that is there, so that a stray row far past the log's end costs one step. */
async function runInSteps(transaction: TransactionSql, statement: string, onStep: (until: number) => void) {
  for (let until = 0; ; ) {
    onStep(until);
    const [{ next }] = await transaction<[{ next: number | null }]>`
      select min(index)::float8 as next from events where index >= ${until}`;
    if (next === null || !Number.isSafeInteger(next + EVENTS_PER_STEP)) return;
    until = next + EVENTS_PER_STEP;
    await transaction.unsafe(statement, [next, until]);
  }
}

async function countApplied(sql: Sql | TransactionSql, migrations: readonly Migration[]): Promise<number> {
  const [{ exists }] = await sql<[{ exists: boolean }]>`select to_regclass('migrations') is not null as exists`;
  const applied = exists ? await sql<{ hash?: string }[]>`select * from migrations` : [];
  const hashes = new Set(applied.map((row) => row.hash));
  if (migrations.slice(0, applied.length).some((migration) => !hashes.has(migration.hash))) {
    throw new DatabaseError(
      "unsupported",
      "The database's migrations are another program's, or an unreleased version's.",
    );
  }
  if (applied.length > migrations.length) {
    throw new DatabaseError(
      "unsupported",
      `The database's schema is ahead: it has ${applied.length} migrations, and this version knows ${migrations.length}. Upgrade Flowledger.`,
    );
  }
  return applied.length;
}

const isNotAllowed = (error: unknown) => NOT_ALLOWED.has((error as { code?: string }).code ?? "");

async function roleOf(sql: Sql): Promise<string> {
  const [{ role }] = await sql<[{ role: string }]>`select current_user as role`;
  return role;
}

async function notGranted(sql: Sql, cause: unknown): Promise<DatabaseError> {
  const role = await roleOf(sql);
  const message = `The role ${role} may not read the tables. As the owner, run: flowledger migrate --grant ${role}`;
  return new DatabaseError("denied", message, { cause });
}

async function behind(sql: Sql, applied: number, known: number, cause: unknown): Promise<DatabaseError> {
  const role = await roleOf(sql);
  const state = `The database's schema is behind: it has ${applied} of ${known} migrations`;
  const refused = `${role} cannot apply them (${(cause as Error).message})`;
  const remedy = `As the database's owner, run: flowledger migrate --grant ${role}`;
  return new DatabaseError("denied", `${state}, and ${refused}. ${remedy}`, { cause });
}
