import postgres, { type Notice, type Sql } from "postgres";
import type { Connections } from "./database.ts";
import { DatabaseError } from "./error.ts";
import { connectToPooler } from "./pooler-socket.ts";
import { secretVariable } from "./secret-variable.ts";

const OLDEST_VERSION = 15;
/** The gate waits on the ledger's queries, and would rather block a call than hang. */
const URGENT_SECONDS = 5;
const EACH_HOST_SECONDS = 2;
const SLOWEST_SECONDS = 120;
const REPLICA_SECONDS = 2;
/** More than there are duties. */
const MOST_LOCKS = 12;
const IDLE_LOCK_SECONDS = 20;
/** The worker, anchoring and a job each keep a pooler's connection while they lead, and the gate needs one beside them. */
const FEWEST_POOLED = 4;

const POOL = {
  connect_timeout: URGENT_SECONDS,
  cancel_timeout: 1,
  // The default grows to 20 seconds, for which the gate would stay shut after the server is back.
  backoff: () => 0.1,
  onnotice: () => {},
};

export async function connectToServer(url: string): Promise<Connections> {
  requirePostgresUrl(url, "database");
  const connection = { application_name: "flowledger" };
  const options = { ...POOL, ...passwordFor(url), ...serverWantedBy(url), ...patienceFor(url), connection };
  const pooled = { ...options, socket: connectToPooler };
  const probe = postgres(url, { ...pooled, max: FEWEST_POOLED, query_timeout: URGENT_SECONDS, prepare: false });
  const { isPooled } = await checkServer(probe).finally(() => probe.end({ timeout: 0 }));

  const pool = isPooled ? { ...pooled, ...preparingBehindPooler(url) } : options;
  const standbyWaits = { cancelled: 0 };
  // The warning is known by where it was raised, since its text is in the server's language.
  const onnotice = ({ routine }: Notice) => {
    if (routine === "SyncRepWaitForLSN") standbyWaits.cancelled += 1;
  };
  const pools = {
    sql: postgres(url, { ...pool, max: 8, query_timeout: SLOWEST_SECONDS }),
    urgent: postgres(url, { ...pool, max: 4, query_timeout: URGENT_SECONDS, onnotice }),
    patient: postgres(url, { ...pool, max: 1, idle_timeout: 1 }),
    locks: postgres(url, { ...pool, max: MOST_LOCKS, query_timeout: URGENT_SECONDS, idle_timeout: IDLE_LOCK_SECONDS }),
  };
  const close = async () => {
    await Promise.all(Object.values(pools).map((each) => each.end({ timeout: URGENT_SECONDS })));
  };
  return { ...pools, standbyWaits, isPooled, close };
}

/** A prepared statement belongs to a session. Only the operator knows whether a pooler keeps them, and the URL says so. */
function preparingBehindPooler(url: string): { prepare: boolean } {
  return { prepare: /[?&]prepare=true(&|$)/.test(url) };
}

/** Hosts are tried in turn, and one that is silent must leave a query the time to reach the next. */
function patienceFor(url: string): { connect_timeout?: number } {
  const hasSeveralHosts = /^[^/]+\/\/([^/]*@)?[^/@]*,[^/@]*(\/|$)/.test(url);
  return hasSeveralHosts ? { connect_timeout: EACH_HOST_SECONDS } : {};
}

/**
 * While the primary is away the driver would settle on a standby, and stay there after it is back. Its `read-write`
 * lets a standby pass too, where libpq's does not.
 */
function serverWantedBy(url: string): { target_session_attrs?: "primary" } {
  return /[?&]target_session_attrs=(?!read-write)/.test(url) ? {} : { target_session_attrs: "primary" };
}

/** It connects with the first query, and gives up on one sooner than the primary would, which is then asked instead. */
export function connectToReplica(url: string): Sql {
  requirePostgresUrl(url, "replica");
  const patience = { connect_timeout: REPLICA_SECONDS, query_timeout: REPLICA_SECONDS };
  return postgres(url, {
    ...POOL,
    ...passwordFor(url),
    ...patience,
    // It is not asked whether it is behind a pooler. Its reads are large, and gain little from being prepared.
    ...preparingBehindPooler(url),
    socket: connectToPooler,
    max: 4,
    connection: { application_name: "flowledger" },
  });
}

function requirePostgresUrl(url: string, whose: string): void {
  if (/^postgres(ql)?:\/\//.test(url)) return;
  throw new DatabaseError("unsupported", `The ${whose}'s URL must start with postgres:// or postgresql://.`);
}

/** Read for each new connection, so that it can change without a restart. A password in the URL comes first. */
function passwordFor(url: string): { password?: () => string } {
  const hasOwn = /^[^/]+\/\/[^/@:]*:[^/]+@|[?&]password=/.test(url);
  if (hasOwn || secretVariable("DATABASE_PASSWORD") === undefined) return {};
  return { password: () => secretVariable("DATABASE_PASSWORD") ?? "" };
}

async function checkServer(sql: Sql): Promise<{ isPooled: boolean }> {
  const result = await sql<[{ version: number; encoding: string; pid: number }]>`
    select current_setting('server_version_num')::int / 10000 as version, current_setting('server_encoding') as encoding,
      pg_backend_pid() as pid
  `.catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "CONNECTION_DESTROYED" ? "no host is a primary" : cause.message || cause.code;
    throw new DatabaseError("unreachable", `Cannot connect to Postgres: ${reason}.`, { cause });
  });
  const [server] = result;
  if (server.version < OLDEST_VERSION) {
    throw new DatabaseError("unsupported", `Postgres ${server.version} is too old: use ${OLDEST_VERSION} or later.`);
  }
  if (server.encoding !== "UTF8") {
    throw new DatabaseError("unsupported", `The database's encoding is ${server.encoding}: create it with UTF8.`);
  }
  // A pooler greets each client with a made-up process id, since it cannot yet say which process will serve it.
  const isPooled = result.state.pid !== server.pid;
  if (isPooled) await checkPooler(sql);
  return { isPooled };
}

async function checkPooler(sql: Sql): Promise<void> {
  const held = await Promise.all(Array.from({ length: FEWEST_POOLED }, () => sql.reserve()));
  try {
    await Promise.all(held.map((connection) => connection`begin`));
    await Promise.all(held.map((connection) => connection`rollback`));
  } catch (cause) {
    const remedy = "Use transaction or session mode, with a pool of 20 connections or more.";
    const message = `The pooler in front of Postgres did not let ${FEWEST_POOLED} transactions run at once (${(cause as Error).message}). ${remedy}`;
    throw new DatabaseError("unsupported", message, { cause });
  }
}
